// A statement's first runs give text, and its later ones binary.
#include "fixture.hpp"

namespace postgres_test {
namespace {

constexpr int runs_to_reach_binary = 4;

template <class T>
void check_every_run_gives(const Site& site, const std::string& expression, const T& expected) {
  CAPTURE(expression);
  for (int run = 0; run < runs_to_reach_binary; ++run) {
    CHECK((site.db.sql("SELECT " + expression).one<T>().block() == expected));
  }
}

TEST_CASE("postgres: a value is the same however often its statement has run") {
  using namespace std::chrono;
  const Site site;
  check_every_run_gives(site, "true", true);
  check_every_run_gives(site, "false", false);
  check_every_run_gives(site, "(-32768)::int2", -32768);
  check_every_run_gives(site, "(-2147483648)::int4", INT32_MIN);
  check_every_run_gives(site, "9223372036854775807::int8", INT64_MAX);
  check_every_run_gives(site, "-5e-324::float8", -5e-324);
  check_every_run_gives(site, "0.1::float4", 0.1);
  check_every_run_gives(site, "1.50", std::string("1.50"));
  check_every_run_gives(site, "'né'::char(3)", std::string("né "));
  check_every_run_gives(site, "''::varchar", std::string());
  check_every_run_gives(site, "'\\x00ff'::bytea", Bytes{std::byte{0}, std::byte{255}});
  check_every_run_gives(site, "'0001-01-01'::date", sys_days(1y / 1 / 1));
  check_every_run_gives(site, "'1969-12-31 23:59:59.999999'::timestamp", Timestamp(-1us));
  check_every_run_gives(site, "'9999-12-31 23:59:59.999999Z'::timestamptz", Timestamp(sys_days(10000y / 1 / 1) - 1us));
}

TEST_CASE("postgres: a time out of range is refused however often its statement has run") {
  const Site site;
  for (const std::string time : {"'infinity'::timestamptz", "'-infinity'::timestamp", "'infinity'::date",
                                 "'10000-01-01'::date", "'0001-12-31 BC'::timestamp"}) {
    CAPTURE(time);
    for (int run = 0; run < runs_to_reach_binary; ++run) {
      CHECK(has(failure<MappingError>(site.db.sql("SELECT " + time).one<Timestamp>()), "years 1 to 9999"));
    }
  }
}

TEST_CASE("postgres: a column that changes to a type with only a text form is still read") {
  const Site site;
  site.outside.run("CREATE TABLE amounts AS SELECT 7 AS amount");
  check_every_run_gives(site, "amount FROM amounts", 7);
  site.outside.run("ALTER TABLE amounts ALTER amount TYPE numeric");
  check_every_run_gives(site, "amount FROM amounts", 7);
}

}  // namespace
}  // namespace postgres_test
