#include <sluice/data/sqlite/script.hpp>

#include <sluice/data/detail/ascii.hpp>
#include <sluice/data/errors.hpp>

#include <sqlite3.h>

#include <optional>

namespace sluice::data::sqlite {
namespace {

class ScriptRun {
 public:
  explicit ScriptRun(Connection& connection) noexcept : connection_(connection), handle_(connection.handle()) {
    sqlite3_set_authorizer(handle_, &ScriptRun::inspect, this);
  }
  ScriptRun(const ScriptRun&) = delete;
  ScriptRun& operator=(const ScriptRun&) = delete;

  ~ScriptRun() {
    sqlite3_set_authorizer(handle_, nullptr, nullptr);
    enforce_keys(true);
  }

  void run(const char* rest) {
    bool had_keys_off = false;
    while (const StatementHandle statement = compile(rest)) {
      while (next_row(statement.get())) {
      }
      if (!wants_keys_) continue;
      had_keys_off |= !*wants_keys_;
      enforce_keys(*std::exchange(wants_keys_, std::nullopt));
    }
    if (had_keys_off) check_keys();
  }

 private:
  /// SQLite calls this as it compiles each statement.
  static int inspect(void* self, int action, const char* name, const char* value, const char* /*schema*/,
                     const char* /*trigger*/) {
    if (action == SQLITE_PRAGMA && value != nullptr && lower_case(name) == "foreign_keys") {
      static_cast<ScriptRun*>(self)->wants_keys_ = !is_any_of(lower_case(value), {"0", "off", "no", "false"});
    }
    return action == SQLITE_TRANSACTION ? SQLITE_DENY : SQLITE_OK;
  }

  StatementHandle compile(const char*& sql) {
    try {
      return connection_.compile(sql);
    } catch (const DatabaseError& error) {
      if (error.code == std::to_string(SQLITE_AUTH)) throw SqlError("a script cannot end its transaction");
      throw;
    }
  }

  void enforce_keys(bool enforced) const noexcept {
    sqlite3_db_config(handle_, SQLITE_DBCONFIG_ENABLE_FKEY, enforced ? 1 : 0, nullptr);
  }

  void check_keys() {
    const char* sql = "PRAGMA foreign_key_check";
    const StatementHandle check = compile(sql);
    if (!next_row(check.get())) return;
    const std::string table = reinterpret_cast<const char*>(sqlite3_column_text(check.get(), 0));
    throw ForeignKeyViolation("a row of " + table + " is left with a broken foreign key",
                              std::to_string(SQLITE_CONSTRAINT_FOREIGNKEY));
  }

  Connection& connection_;
  sqlite3* const handle_;
  std::optional<bool> wants_keys_;
};

}  // namespace

void run_script(Connection& connection, const std::string& script) { ScriptRun(connection).run(script.c_str()); }

}  // namespace sluice::data::sqlite
