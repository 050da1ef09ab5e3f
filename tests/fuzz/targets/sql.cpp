// Named parameters in SQL: against SQLite's own reading, and against what each engine's manual says hides a colon.
#include <fuzz/oracle.hpp>

#include <sluice/data/detail/named_sql.hpp>
#include <sluice/data/detail/sql_scanner.hpp>
#include <sluice/data/errors.hpp>

#include <sqlite3.h>

#include <memory>

namespace fuzz::sql {
namespace {

namespace data = sluice::data;
using data::Engine;
using data::detail::scan_sql;
using data::detail::ScannedSql;

std::string names_in(std::string_view text, Engine engine) {
  std::string names;
  for (const ScannedSql::Parameter& parameter : scan_sql(text, engine).parameters) {
    require(text[parameter.offset] == ':' && parameter.name.data() == text.data() + parameter.offset + 1,
            "a parameter is where it is said to be");
    names.append(parameter.name) += ' ';
  }
  return names;
}

/// `text` between quotes, with `escape` before each of `special`.
std::string quoted(std::string_view text, char quote, char escape, std::string_view special) {
  std::string all(1, quote);
  for (const char c : text) all.append(special.contains(c) ? 1 : 0, escape) += c;
  return all + quote;
}

void check_hiding(const std::string& text, Engine engine) {
  const auto lacks = [&](const char* part) { return !text.contains(part); };
  std::vector<std::string> forms = {quoted(text, '\'', '\'', "'"), quoted(text, '"', '"', "\"")};
  if (lacks("\n") && lacks("\r")) forms.push_back("--" + text + '\n');
  if (lacks("*/") && lacks("/*")) forms.push_back("/* " + text + " */");
  if (engine == Engine::postgres) {
    forms.push_back('E' + quoted(text, '\'', '\\', "'\\"));
    if (lacks("$tag")) forms.push_back("$tag$" + text + "$tag$");
  } else if (lacks("]")) {
    forms.push_back('[' + text + ']');
  }
  for (const std::string& form : forms) {
    require_equal(names_in("SELECT :a, " + form + " , :b", engine), "a b ", "quoted text has no parameters");
  }
}

/// How many values SQLite wants for `text`; nothing if it is not valid. Nothing is run.
std::optional<std::size_t> values_wanted_by_sqlite(const std::string& text) {
  static const std::unique_ptr<sqlite3, int (*)(sqlite3*)> database = [] {
    sqlite3* opened = nullptr;
    sqlite3_open(":memory:", &opened);
    return std::unique_ptr<sqlite3, int (*)(sqlite3*)>(opened, sqlite3_close);
  }();
  sqlite3_stmt* statement = nullptr;
  const char* rest = nullptr;
  if (sqlite3_prepare_v2(database.get(), text.c_str(), -1, &statement, &rest) != SQLITE_OK) return std::nullopt;
  const int count = sqlite3_bind_parameter_count(statement);
  bool is_numbered = true;
  for (int index = 1; index <= count; ++index) {
    const char* name = sqlite3_bind_parameter_name(statement, index);
    is_numbered = is_numbered && name != nullptr && name[0] == '?';
  }
  sqlite3_finalize(statement);
  require(is_numbered, "SQLite is left no parameter of its own, which it would take as NULL");
  require(scan_sql(rest, Engine::sqlite).verbs.empty(), "SQLite finds no second statement");
  return count;
}

void check_numbering(const std::string& text, const data::detail::Dialect& dialect) {
  const ScannedSql scanned = scan_sql(text, dialect.engine);
  data::detail::Bindings bindings;
  for (const ScannedSql::Parameter& parameter : scanned.parameters) {
    bindings.push_back({std::string(parameter.name), data::detail::Values(1)});
  }
  sluice::detail::Ref<data::detail::Request> request;
  try {
    request = data::detail::request_for_sql(text, {bindings}, dialect);
  } catch (const data::SqlError&) {
    return require(scanned.has_native_parameter || scanned.verbs.size() > 1 || text.contains('\0'),
                   "one statement whose parameters all have values is accepted");
  }
  const data::detail::Command& command = request->commands.front();
  if (dialect.engine != Engine::sqlite) {
    return require_equal(names_in(command.statement->sql, dialect.engine), "", "every parameter is replaced");
  }
  if (const std::optional<std::size_t> wanted = values_wanted_by_sqlite(command.statement->sql)) {
    require(*wanted == command.values.size(), "SQLite wants exactly the values that were bound");
  }
}

const Target target("sql", [](std::string_view input) {
  for (const auto& [engine, placeholder] : {std::pair(Engine::sqlite, '?'), std::pair(Engine::postgres, '$')}) {
    names_in(input, engine);
    check_hiding(std::string(input), engine);
    check_numbering("SELECT " + std::string(input), {.engine = engine, .placeholder = placeholder});
  }
});

}  // namespace
}  // namespace fuzz::sql
