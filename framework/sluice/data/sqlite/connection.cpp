#include <sluice/data/sqlite/connection.hpp>

#include <sluice/data/errors.hpp>

#include <sqlite3.h>

#include <algorithm>
#include <array>
#include <thread>

namespace sluice::data::sqlite {
namespace {

constexpr std::size_t max_prepared = 256;
constexpr int steps_between_checks = 2000;
constexpr std::array control_sql{"BEGIN",           "BEGIN IMMEDIATE",   "COMMIT",       "ROLLBACK",
                                 "SAVEPOINT write", "ROLLBACK TO write", "RELEASE write"};

}  // namespace

void SqliteCloser::operator()(sqlite3* connection) const noexcept { sqlite3_close_v2(connection); }

void SqliteCloser::operator()(sqlite3_stmt* statement) const noexcept { sqlite3_finalize(statement); }

void throw_last_error(sqlite3* connection) {
  const int code = sqlite3_extended_errcode(connection);
  const int family = code & 0xff;
  const std::string message = sqlite3_errmsg(connection);
  const std::string number = std::to_string(code);
  if (code == SQLITE_CONSTRAINT_UNIQUE || code == SQLITE_CONSTRAINT_PRIMARYKEY || code == SQLITE_CONSTRAINT_ROWID) {
    throw UniqueViolation(message, number);
  }
  // ON DELETE RESTRICT has the code of a trigger.
  if (family == SQLITE_CONSTRAINT && message.starts_with("FOREIGN KEY")) throw ForeignKeyViolation(message, number);
  if (code == SQLITE_CONSTRAINT_DATATYPE || family == SQLITE_MISMATCH || family == SQLITE_TOOBIG ||
      message == "integer overflow") {
    throw ValueError(message, number);
  }
  if (family == SQLITE_CONSTRAINT) throw ConstraintViolation(message, number);
  if (family == SQLITE_BUSY)
    throw TimeoutError("another connection kept the database locked for all of acquire_timeout");
  if (family == SQLITE_ERROR) throw SqlError(message, number);
  if (family == SQLITE_CANTOPEN || family == SQLITE_NOTADB) throw ConnectionError(message, number);
  throw DatabaseError(message, number);
}

bool next_row(sqlite3_stmt* statement) {
  const int result = sqlite3_step(statement);
  if (result != SQLITE_ROW && result != SQLITE_DONE) throw_last_error(sqlite3_db_handle(statement));
  return result == SQLITE_ROW;
}

Connection::Connection(const Location& location, Role role) : patience_(location.patience) {
  const std::string name = location.is_memory() ? ":memory:" : location.path;
  const int access = role == Role::writer ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
  sqlite3* opened = nullptr;
  const int result = sqlite3_open_v2(name.c_str(), &opened, access | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(opened);
  try {
    if (result != SQLITE_OK) throw_last_error(opened);
    configure(role == Role::writer);
  } catch (const DatabaseError& error) {
    throw ConnectionError("cannot open the SQLite database " + name + ": " + error.what(), error.code);
  }
}

void Connection::configure(bool sets_journal) {
  sqlite3* const handle = handle_.get();
  // Otherwise a misspelt "column" is taken for a string.
  sqlite3_db_config(handle, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  sqlite3_db_config(handle, SQLITE_DBCONFIG_DQS_DDL, 0, nullptr);
  sqlite3_busy_handler(
      handle, [](void* self, int attempts) { return static_cast<Connection*>(self)->keeps_waiting(attempts) ? 1 : 0; },
      this);
  const auto on_progress = [](void* self) {
    const auto& connection = *static_cast<const Connection*>(self);
    return !connection.runs_control_ && connection.should_stop() ? 1 : 0;
  };
  sqlite3_progress_handler(handle, steps_between_checks, on_progress, this);
  if (!sets_journal) return;
  // When processes change a new file's journal together, SQLite refuses one at once instead of making it wait.
  const Instant deadline = after(std::chrono::steady_clock::now(), patience_);
  while (sqlite3_exec(handle, "PRAGMA journal_mode = WAL", nullptr, nullptr, nullptr) != SQLITE_OK) {
    if (sqlite3_errcode(handle) != SQLITE_BUSY || std::chrono::steady_clock::now() > deadline) throw_last_error(handle);
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  execute("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 67108864");
}

bool Connection::keeps_waiting(int attempts) noexcept {
  const Instant time = std::chrono::steady_clock::now();
  if (attempts == 0) gives_up_at_ = after(time, patience_);
  if (time >= gives_up_at_ || should_stop()) return false;
  std::this_thread::sleep_for(std::chrono::microseconds(250) * std::min(attempts + 1, 16));
  return true;
}

void Connection::execute(const char* sql) {
  if (sqlite3_exec(handle_.get(), sql, nullptr, nullptr, nullptr) != SQLITE_OK) throw_last_error(handle_.get());
}

StatementHandle Connection::compile(const char*& sql) {
  sqlite3_stmt* compiled = nullptr;
  if (sqlite3_prepare_v3(handle_.get(), sql, -1, SQLITE_PREPARE_PERSISTENT, &compiled, &sql) != SQLITE_OK) {
    throw_last_error(handle_.get());
  }
  return StatementHandle(compiled);
}

std::shared_ptr<Prepared> Connection::prepare(const Ref<const Statement>& statement) {
  // A PRAGMA may do its work as it is compiled.
  const bool may_be_kept = statement->verb != "pragma";
  if (const auto found = prepared_.find(statement->hash); found != prepared_.end() && !found->second->is_running) {
    const Statement& known = *found->second->statement;
    if (&known == statement.get() || known.sql == statement->sql) return found->second;
  }
  auto prepared = std::make_shared<Prepared>();
  const char* rest = statement->sql.c_str();
  prepared->statement = statement;
  prepared->handle = compile(rest);
  if (!prepared->handle || compile(rest)) throw SqlError("sql() takes exactly one statement");
  if (prepared_.size() >= max_prepared) prepared_.clear();
  if (may_be_kept) prepared_[statement->hash] = prepared;
  return prepared;
}

void Connection::run(Control control) {
  StatementHandle& statement = controls_[control];
  const char* sql = control_sql.at(static_cast<std::size_t>(control));
  if (!statement) statement = compile(sql);
  runs_control_ = true;
  sqlite3_step(statement.get());
  const int result = sqlite3_reset(statement.get());
  runs_control_ = false;
  if (result != SQLITE_OK) throw_last_error(handle_.get());
}

void Connection::end_transaction(Control how) noexcept {
  if (in_transaction()) call_or_drop_error([&] { run(how); });
}

bool Connection::in_transaction() const noexcept { return sqlite3_get_autocommit(handle_.get()) == 0; }

bool Connection::breaks_deferred_key() const noexcept {
  int unresolved = 0;
  int highest = 0;
  sqlite3_db_status(handle_.get(), SQLITE_DBSTATUS_DEFERRED_FKS, &unresolved, &highest, 0);
  return unresolved != 0;
}

}  // namespace sluice::data::sqlite
