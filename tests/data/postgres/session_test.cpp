#include "fixture.hpp"

namespace postgres_test {
namespace {

void set_default(const Site& site, const std::string& setting) {
  site.outside.run("ALTER DATABASE " + site.outside.run("SELECT current_database()") + " SET " + setting);
}

/// Those of every connection in a pool of two.
void check_settings(const Site& site, const std::string& expected) {
  REQUIRE(site.comes_to_rest());
  site.close_gate();
  const Mono<int> fits = site.db
                             .sql(
                                 "SELECT concat_ws(' ', current_user, current_schema, current_setting('TimeZone'), "
                                 "current_setting('lock_timeout'), " +
                                 Site::gate + ")")
                             .one<std::string>()
                             .map([expected](const std::string& found) { return found == expected + " 0" ? 1 : 0; });
  const Running both(fits.flux().merge_with(fits.flux()));
  REQUIRE(site.has_at_gate(2));
  site.open_gate();
  REQUIRE(both.gets("complete"));
  CHECK(both.signals() == "1 1 complete ");
}

TEST_CASE("postgres: a reset does not leave a connection with the server's time zone") {
  const Site site({.max_connections = 2});
  set_default(site, "TimeZone = 'Asia/Tokyo'");
  for (const char* reset : {"DISCARD ALL", "RESET ALL", "RESET TIME ZONE"}) {
    CAPTURE(reset);
    site.db.sql(reset).then().block();
    check_settings(site, "sluice public UTC 30s");
  }
}

TEST_CASE("postgres: a script's settings end with it, even an empty search_path as pg_dump sets") {
  const Site site({.max_connections = 2});
  const char* zoned = "SET TIME ZONE 'Asia/Tokyo'; SET lock_timeout = 0";
  const char* dumped = R"(SELECT pg_catalog.set_config('search_path', '', false);
                          CREATE TABLE public.dumped ();
                          SET ROLE pg_monitor;)";
  CHECK(site.db.migrate({{1, "", zoned}}).block() == 1);
  check_settings(site, "sluice public UTC 30s");
  CHECK(site.db.migrate({{1, "", zoned}, {2, "", dumped}, {3, "", "DROP TABLE dumped"}}).block() == 2);
  check_settings(site, "sluice public UTC 30s");
}

TEST_CASE("postgres: replicas that start together apply a script once, whatever the default isolation") {
  const Site site;
  set_default(site, "default_transaction_isolation = 'repeatable read'");
  site.db.migrate({}).block();
  site.close_gate();
  const Mono<int> replica = site.db.migrate({{1, "", "INSERT INTO notes (body) SELECT " + Site::gate}});
  const Running both(replica.flux().merge_with(replica.flux()).reduce(0, std::plus<>()));
  REQUIRE(site.has_at_gate(2));
  site.open_gate();
  REQUIRE(site.comes_to_rest());
  CHECK(both.gets("1 complete"));
  CHECK(site.notes() == "1");
}

}  // namespace
}  // namespace postgres_test
