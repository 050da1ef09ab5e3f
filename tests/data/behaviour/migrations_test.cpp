#include <data/behaviour/fixture.hpp>

namespace data_test {
namespace {

const Migration create_log{1, "log",
                           "CREATE TABLE log (entry TEXT);\n-- Each line; counts.\nINSERT INTO log VALUES ('a\nb');\n"};
const Migration add_entry{5, "entry", "INSERT INTO log VALUES (':second')"};

Long entries(const Database& db) { return *db.sql("SELECT COUNT(*) FROM log").one<Long>().block(); }

TEST_CASE("scripts are applied once, in order of version, each in its engine's form") {
  const Database db(fresh_database());
  CHECK(db.migrate({}).block() == 0);
  CHECK(db.migrate({add_entry, create_log}).block() == 2);
  CHECK(db.migrate({create_log, add_entry}).block() == 0);
  CHECK(entries(db) == 2);

  const Migration trigger{
      .version = 6,
      .sqlite =
          "CREATE TRIGGER t AFTER DELETE ON log BEGIN INSERT INTO log VALUES ('gone'); END; DELETE FROM log "
          "WHERE entry = ':second'",
      .postgres =
          "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO log VALUES ('gone'); "
          "RETURN NULL; END $$; CREATE TRIGGER t AFTER DELETE ON log FOR EACH ROW EXECUTE FUNCTION f(); "
          "DELETE FROM log WHERE entry = ':second'"};
  CHECK(db.migrate({create_log, add_entry, trigger}).block() == 1);
  CHECK(db.sql("SELECT MAX(entry) FROM log").one<std::string>().block() == "gone");
  // An old replica can still start during an upgrade.
  CHECK(db.migrate({create_log}).block() == 0);
}

TEST_CASE("a script that fails leaves nothing of itself, and can be corrected") {
  const Database db(fresh_database());
  for (const std::string fault : {"INSERT INTO nowhere VALUES (1)", "COMMIT; SELECT 1", "END; SELECT 1"}) {
    const Migration broken{2, "broken", "CREATE TABLE more (a TEXT); INSERT INTO log VALUES ('x'); " + fault};
    CHECK(failure(db.migrate({create_log, broken})) == Failure{"MigrationError", "migration 2 (broken) failed"});
    CHECK(entries(db) == 1);
  }
  CHECK(db.migrate({create_log, {2, "mended", "CREATE TABLE more (a TEXT)"}}).block() == 1);
}

TEST_CASE("an edited script is noticed, whatever its line ends") {
  const Database db(fresh_database());
  const auto with = [](std::string_view line_end, std::string_view word) {
    Migration changed = create_log;
    changed.sql = "\xEF\xBB\xBF";
    for (const char c : create_log.sql) changed.sql += c == '\n' ? line_end : c == 'b' ? word : std::string_view(&c, 1);
    return changed;
  };
  CHECK(db.migrate({with("\r\n", "b")}).block() == 1);
  CHECK(db.sql("SELECT entry FROM log").one<std::string>().block() == "a\nb");
  CHECK(db.migrate({create_log}).block() == 0);
  for (const char* line_end : {"\n", "\r\n", "\r"}) {
    CHECK(db.migrate({with(line_end, "b")}).block() == 0);
    CHECK(failure(db.migrate({with(line_end, "c"), add_entry})) ==
          Failure{"MigrationError", "1 (log) has been edited"});
  }
  CHECK(entries(db) == 1);
}

TEST_CASE("scripts that disagree with each other or with the record are refused") {
  const Database db(fresh_database());
  db.migrate({create_log, add_entry}).block();
  const std::pair<std::vector<Migration>, const char*> cases[] = {
      {{create_log, create_log}, "the version of another"},
      {{{0, "", "SELECT 1"}}, "at least 1"},
      {{create_log, add_entry, {6, "", " \n"}}, "no script"},
      {{add_entry}, "migration 1 was applied, but its script is missing"},
      {{create_log, {3, "", "SELECT 1"}, add_entry}, "migration 3 was never applied"},
  };
  for (const auto& [scripts, message] : cases)
    CHECK(failure(db.migrate(scripts)) == Failure{"MigrationError", message});
}

TEST_CASE("the record of scripts keeps its format, and a newer one is refused") {
  const Database db(fresh_database());
  db.sql(
        "CREATE TABLE sluice_migrations (version BIGINT PRIMARY KEY, format INTEGER NOT NULL, "
        "description TEXT NOT NULL, checksum TEXT NOT NULL, applied_at TEXT NOT NULL)")
      .then()
      .block();
  // The published FNV-1a hash of "foobar", which is not SQL and so cannot have been run again.
  db.sql("INSERT INTO sluice_migrations VALUES (1, 1, '', '85944171f73967e8', '2027-01-01T00:00:00Z')").then().block();
  CHECK(db.migrate({{1, "", "foobar\n"}}).block() == 0);

  db.sql("UPDATE sluice_migrations SET format = 2").then().block();
  db.sql("ALTER TABLE sluice_migrations DROP COLUMN checksum").then().block();
  CHECK(failure(db.migrate({{1, "", "foobar"}})) ==
        Failure{"MigrationError", "has format 2, and this program knows only"});
}

TEST_CASE("replicas that start together apply each script once" * doctest::test_suite("several connections")) {
  const DatabaseSettings settings = fresh_database();
  const auto start_replica = [&](int) {
    return mono::defer([&] { return Database(settings).migrate({create_log, add_entry}); })
        .subscribe_on(bounded_elastic());
  };
  CHECK(flux::range(1, 8).flat_map(start_replica).reduce(0, std::plus<>()).block() == 2);
  CHECK(entries(Database(settings)) == 2);
}

}  // namespace
}  // namespace data_test
