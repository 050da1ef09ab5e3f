#include <sluice/data/sqlite/group_commit.hpp>

#include <sluice/data/errors.hpp>

#include <sqlite3.h>

namespace sluice::data::sqlite {
namespace {

using Control = Connection::Control;

/// A group that has run for this long takes no more writes, and after twice this it stops its last one.
constexpr Duration longest_gathering = std::chrono::milliseconds(250);

}  // namespace

Tasks WriteGroup::commit(const Ref<Task>& first) noexcept {
  bool is_settled = true;
  try {
    writes_.push_back(first);
    running_ = first.get();
    connection_.run(Control::begin_writing);
    is_settled = run_writes();
  } catch (...) {
    const Error error = Error::current();
    const auto* refusal = error.as<DatabaseError>();
    // The smaller writes may fit by themselves. After any other failure, it is not known what is on the disk.
    is_settled = writes_.size() == 1 || refusal == nullptr || refusal->code != std::to_string(SQLITE_FULL);
    for (const Ref<Task>& write : writes_) {
      write->results.fail(error);
      write->runs_alone = true;
    }
  }
  running_ = nullptr;
  connection_.end_transaction(Control::rollback);
  if (!is_settled) put_back();
  return std::exchange(writes_, {});
}

bool WriteGroup::wants_stop(Instant time) noexcept {
  if (running_ == nullptr) return false;
  is_cut_short_ = writes_.size() > 1 && time - started_ > 2 * longest_gathering;
  return is_cut_short_ || running_->is_cancelled();
}

bool WriteGroup::run_writes() {
  started_ = std::chrono::steady_clock::now();
  if (!run_write(*writes_.front())) return true;
  while (take_another()) {
    Task& write = *writes_.back();
    connection_.run(Control::save);
    if (!run_write(write)) {
      // An interruption, OR ROLLBACK and a full disk all end the whole transaction.
      write.runs_alone = is_cut_short_ || !connection_.in_transaction();
      if (write.runs_alone) return false;
      connection_.run(Control::undo_to_saved);
    }
    connection_.run(Control::release_saved);
  }
  connection_.run(Control::commit);
  return true;
}

bool WriteGroup::take_another() {
  if (writes_.front()->runs_alone || std::chrono::steady_clock::now() - started_ > longest_gathering) return false;
  Ref<Task> next = take_next(waiting_);
  if (!next) return false;
  if (next->runs_alone || refuses_transactions(*next->request) || only_reads(connection_, *next->request)) {
    waiting_.push_front(std::move(next));
    return false;
  }
  writes_.push_back(std::move(next));
  return true;
}

bool WriteGroup::run_write(Task& write) noexcept {
  running_ = &write;
  is_cut_short_ = false;
  write.results.run(connection_, *write.request);
  running_ = nullptr;
  if (!write.results.error() && connection_.breaks_deferred_key()) {
    write.results.fail(
        ForeignKeyViolation("FOREIGN KEY constraint failed", std::to_string(SQLITE_CONSTRAINT_FOREIGNKEY)));
  }
  return !write.results.error();
}

void WriteGroup::put_back() {
  for (; !writes_.empty(); writes_.pop_back()) {
    writes_.back()->results.clear();
    // Its turn came in time.
    writes_.back()->deadline = Instant::max();
    waiting_.push_front(std::move(writes_.back()));
  }
}

}  // namespace sluice::data::sqlite
