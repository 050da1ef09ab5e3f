#pragma once

#include <sluice/data/detail/request.hpp>
#include <sluice/data/detail/row.hpp>
#include <sluice/reactive/duration.hpp>

#include <memory>
#include <string>
#include <unordered_map>

struct sqlite3;
struct sqlite3_stmt;

namespace sluice::data::sqlite {

using namespace detail;

struct Location {
  bool is_memory() const noexcept { return path.empty(); }

  /// Absolute, or empty for a database in memory.
  std::string path;
  /// How long to wait for a lock.
  Duration patience;
};

/// Is asked, on the thread that runs a statement, every few microseconds of work and while waiting for a lock.
class Watcher {
 public:
  virtual bool wants_stop() noexcept = 0;

 protected:
  ~Watcher() = default;
};

struct SqliteCloser {
  void operator()(sqlite3* connection) const noexcept;
  void operator()(sqlite3_stmt* statement) const noexcept;
};

using StatementHandle = std::unique_ptr<sqlite3_stmt, SqliteCloser>;

struct Prepared {
  Ref<const Statement> statement;
  StatementHandle handle;
  Ref<const Columns> columns;
  /// How many times SQLite had compiled it again when `columns` was read.
  int compilations = 0;
  bool is_running = false;
};

/// Throws the typed error for the connection's last failure.
[[noreturn]] void throw_last_error(sqlite3* connection);
/// Runs a statement up to its next row, or returns false at its end.
bool next_row(sqlite3_stmt* statement);

/// One connection and its prepared statements. For one thread at a time. Calls block, and throw the layer's errors.
class Connection {
 public:
  enum class Role { reader, writer };
  enum class Control { begin_reading, begin_writing, commit, rollback, save, undo_to_saved, release_saved };

  Connection(const Location& location, Role role);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  void watch(Watcher* watcher) noexcept { watcher_ = watcher; }

  /// One that is not running.
  std::shared_ptr<Prepared> prepare(const Ref<const Statement>& statement);

  /// The watcher can stop these only while they wait for a lock.
  void run(Control control);
  /// Ends any open transaction. Undoing it would also end the reads that are still running.
  void end_transaction(Control how) noexcept;
  /// Compiles the first statement, if there is one, and moves `sql` past it.
  StatementHandle compile(const char*& sql);
  sqlite3* handle() const noexcept { return handle_.get(); }

  bool in_transaction() const noexcept;
  /// Whether a deferred foreign key would refuse a commit now.
  bool breaks_deferred_key() const noexcept;

 private:
  void configure(bool sets_journal);
  void execute(const char* sql);
  bool keeps_waiting(int attempts) noexcept;
  bool should_stop() const noexcept { return watcher_ != nullptr && watcher_->wants_stop(); }

  const Duration patience_;
  std::unique_ptr<sqlite3, SqliteCloser> handle_;
  /// By the hash of their text.
  std::unordered_map<std::size_t, std::shared_ptr<Prepared>> prepared_;
  std::unordered_map<Control, StatementHandle> controls_;
  Watcher* watcher_ = nullptr;
  Instant gives_up_at_;
  bool runs_control_ = false;
};

}  // namespace sluice::data::sqlite
