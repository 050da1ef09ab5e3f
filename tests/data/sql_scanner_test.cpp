#include <doctest/doctest.h>
#include <sluice/data/detail/sql_scanner.hpp>

namespace {

using sluice::data::Engine;
using sluice::data::detail::scan_sql;

std::string parameters_in(std::string_view sql, Engine engine) {
  std::string found;
  for (const auto& parameter : scan_sql(sql, engine).parameters)
    found += sql.substr(parameter.offset, parameter.name.size() + 1);
  return found;
}

TEST_CASE("the scanner finds parameters only where the engine would see one") {
  struct Case {
    const char* sql;
    const char* on_sqlite;
    const char* on_postgres;
  };
  const Case cases[] = {
      {"SELECT :a, :b_2+:a,:größe", ":a:b_2:a:größe", ":a:b_2:a:größe"},
      {"SELECT :a::int, x::text, y :: z, :1, f(a := 1)", ":a", ":a"},
      {"SELECT ':a', 'it'':b', \":c\", '\\', :d", ":d", ":d"},
      {"SELECT 1 -- :a\r\n, :b /* :c */ - :d / :e", ":b:d:e", ":b:d:e"},
      {"SELECT 1 -- a\r:b", "", ":b"},
      {"/* /* */ :a */ :b", ":a:b", ":b"},
      {"SELECT E'\\' :a', :b", ":a", ":b"},
      {"SELECT e'a''\\' :a', date'\\', :b", ":a", ":b"},
      {"SELECT $$ :a $$, $x$ :b $$ $x$, a$b$, :c", ":a:b:c", ":c"},
      {"SELECT `:a`, [:b]", "", ":a:b"},
      {"SELECT a[1:n], a[lo:hi], a[f(x) :hi], a[:i], ARRAY[:j, :k], a[:l::int]", "", ":i:j:k:l"},
      {"SELECT :a, ':b", ":a", ":a"},
      {"SELECT :a /* :b", ":a", ":a"},
      {":", "", ""},
  };
  for (const Case& one : cases) {
    CAPTURE(one.sql);
    CHECK(parameters_in(one.sql, Engine::sqlite) == one.on_sqlite);
    CHECK(parameters_in(one.sql, Engine::postgres) == one.on_postgres);
  }
}

TEST_CASE("the scanner finds each statement's first word, and the engine's own placeholders") {
  CHECK(scan_sql("-- a\n(SELECT ';' ) ;; /* b; */ Delete; ", Engine::sqlite).verbs ==
        std::vector<std::string>{"select", "delete"});
  for (const char* sql : {"SELECT ?", "SELECT $1", "SELECT @a"})
    CHECK(scan_sql(sql, Engine::sqlite).has_native_parameter);
  CHECK(scan_sql("SELECT $1", Engine::postgres).has_native_parameter);
  CHECK_FALSE(scan_sql("SELECT a ? 'b', a @> b, '$1', x$1", Engine::postgres).has_native_parameter);
}

}  // namespace
