#include <sluice/data/sqlite/cursor.hpp>

#include <sluice/data/detail/ascii.hpp>
#include <sluice/data/detail/row_block.hpp>
#include <sluice/data/types.hpp>
#include <sluice/json/iso8601.hpp>

#include <sqlite3.h>

namespace sluice::data::sqlite {
namespace {

/// As SQLite's own functions write them, as in `2024-05-17 09:30:00.250`, so that they compare and sort as text.
std::string time_as_text(const Value& value) {
  using namespace std::chrono;
  if (value.kind == Kind::date) return json::format_iso8601(sys_days(days(value.integer)));
  std::string text = json::format_iso8601(Timestamp(microseconds(value.integer)));
  text[text.find('T')] = ' ';
  text.pop_back();
  return text;
}

int bind_value(sqlite3_stmt* statement, int number, const Value& value) {
  switch (value.kind) {
    case Kind::boolean:
    case Kind::integer: return sqlite3_bind_int64(statement, number, value.integer);
    case Kind::real: return sqlite3_bind_double(statement, number, value.real);
    case Kind::text:
      return sqlite3_bind_text64(statement, number, value.text.data(), value.text.size(), SQLITE_STATIC, SQLITE_UTF8);
    case Kind::bytes:
      return sqlite3_bind_blob64(statement, number, value.text.data(), value.text.size(), SQLITE_STATIC);
    case Kind::time:
    case Kind::date:
      // NOLINTNEXTLINE(performance-no-int-to-ptr): in SQLite's macro
      return sqlite3_bind_text(statement, number, time_as_text(value).c_str(), -1, SQLITE_TRANSIENT);
    default: return sqlite3_bind_null(statement, number);
  }
}

void put_bytes(ByteBuffer& block, Kind kind, const void* bytes, sqlite3_value* value) {
  const std::int64_t size = bytes == nullptr ? 0 : sqlite3_value_bytes(value);
  put_cell(block, kind, size, {static_cast<const char*>(bytes), static_cast<std::size_t>(size)});
}

}  // namespace

Cursor::Cursor(Connection& connection, const Command& command)
    : prepared_(connection.prepare(command.statement)), handle_(prepared_->handle.get()) {
  int number = 0;
  for (const Value& value : command.values) {
    if (bind_value(handle_, ++number, value) != SQLITE_OK) throw_last_error(sqlite3_db_handle(handle_));
  }
  prepared_->is_running = true;
}

Cursor::~Cursor() {
  sqlite3_reset(handle_);
  sqlite3_clear_bindings(handle_);
  prepared_->is_running = false;
}

bool Cursor::only_reads() const noexcept { return sqlite3_stmt_readonly(handle_) != 0; }

bool Cursor::step() { return next_row(handle_); }

void Cursor::put_row(ByteBuffer& block) const {
  const int count = sqlite3_column_count(handle_);
  for (int column = 0; column != count; ++column) {
    // One call for the column instead of up to three, which is safe while no other thread has the connection.
    sqlite3_value* const value = sqlite3_column_value(handle_, column);
    switch (sqlite3_value_type(value)) {
      case SQLITE_INTEGER: put_cell(block, Kind::integer, sqlite3_value_int64(value)); break;
      case SQLITE_FLOAT: put_cell(block, Kind::real, sqlite3_value_double(value)); break;
      case SQLITE_TEXT: put_bytes(block, Kind::text, sqlite3_value_text(value), value); break;
      case SQLITE_BLOB: put_bytes(block, Kind::bytes, sqlite3_value_blob(value), value); break;
      default: put_null(block);
    }
  }
}

const Ref<const Columns>& Cursor::columns() {
  // A change to the schema can change what `*` means.
  const int compilations = sqlite3_stmt_status(handle_, SQLITE_STMTSTATUS_REPREPARE, 0);
  if (!prepared_->columns || compilations != prepared_->compilations) {
    std::vector<std::string> names(static_cast<std::size_t>(sqlite3_column_count(handle_)));
    int column = 0;
    for (std::string& name : names) name = sqlite3_column_name(handle_, column++);
    prepared_->columns = make_ref<Columns>(std::move(names));
    prepared_->compilations = compilations;
  }
  return prepared_->columns;
}

std::int64_t Cursor::rows_changed() const noexcept {
  // After any other statement, SQLite still has the count of an earlier one.
  const bool counts =
      !only_reads() && is_any_of(prepared_->statement->verb, {"insert", "update", "delete", "replace", "with"});
  return counts ? sqlite3_changes64(sqlite3_db_handle(handle_)) : 0;
}

}  // namespace sluice::data::sqlite
