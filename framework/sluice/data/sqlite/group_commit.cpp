#include <sluice/data/sqlite/group_commit.hpp>

#include <sluice/data/errors.hpp>

#include <sqlite3.h>

#include <span>

namespace sluice::data::sqlite {
namespace {

class WriteGroup {
  using Control = Connection::Control;

 public:
  WriteGroup(Connection& connection, std::span<const Ref<Task>> writes, const Task*& stoppable) noexcept
      : connection_(connection), writes_(writes), stoppable_(stoppable), is_shared_(writes.size() > 1) {}

  /// Returns false if one write's failure undid the others. Nothing was committed then.
  bool commit() noexcept {
    bool is_settled = true;
    try {
      stoppable_ = is_shared_ ? nullptr : writes_.front().get();
      connection_.run(Control::begin_writing);
      is_settled = run_writes();
    } catch (...) {
      const Error error = Error::current();
      const auto* refusal = error.as<DatabaseError>();
      // The smaller writes may fit by themselves. After any other failure, it is not known what is on the disk.
      is_settled = !is_shared_ || refusal == nullptr || refusal->code != std::to_string(SQLITE_FULL);
      for (const Ref<Task>& write : writes_) write->results.fail(error);
    }
    stoppable_ = nullptr;
    connection_.end_transaction(Control::rollback);
    return is_settled;
  }

 private:
  bool run_writes() {
    for (const Ref<Task>& write : writes_) {
      if (write->is_cancelled()) continue;
      if (is_shared_) connection_.run(Control::save);
      if (!run_write(*write)) {
        if (!is_shared_) return true;
        // An interruption, OR ROLLBACK and a full disk all end the whole transaction.
        if (!connection_.in_transaction()) return false;
        connection_.run(Control::undo_to_saved);
      }
      if (is_shared_) connection_.run(Control::release_saved);
    }
    connection_.run(Control::commit);
    return true;
  }

  bool run_write(Task& write) noexcept {
    stoppable_ = &write;
    write.results.run(connection_, *write.request);
    stoppable_ = nullptr;
    if (!write.results.error() && connection_.breaks_deferred_key()) {
      write.results.fail(
          ForeignKeyViolation("FOREIGN KEY constraint failed", std::to_string(SQLITE_CONSTRAINT_FOREIGNKEY)));
    }
    return !write.results.error();
  }

  Connection& connection_;
  const std::span<const Ref<Task>> writes_;
  const Task*& stoppable_;
  const bool is_shared_;
};

}  // namespace

void commit_together(Connection& connection, const Tasks& writes, const Task*& stoppable) noexcept {
  if (WriteGroup(connection, writes, stoppable).commit()) return;
  for (const Ref<Task>& write : writes) {
    write->results.clear();
    WriteGroup(connection, {&write, 1}, stoppable).commit();
  }
}

}  // namespace sluice::data::sqlite
