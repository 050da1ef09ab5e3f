#include <data/behaviour/fixture.hpp>
#include <support/recorder.hpp>
#include <support/scratch_folder.hpp>

namespace data_test {
namespace {

/// Runs the statements as one group, by queueing them all behind a transaction. Gives each one's failure.
std::vector<std::string> run_as_group(const Shop& shop, const std::vector<Mono<void>>& writes) {
  auto held = take_all_connections(shop);
  std::vector<std::string> outcomes(writes.size());
  std::vector<std::jthread> waiters;
  for (std::size_t i = 0; i != writes.size(); ++i) {
    waiters.emplace_back([&, i] { outcomes[i] = failure_of(writes[i]); });
    REQUIRE(eventually([&] { return shop.db.statistics().waiting == i + 1; }));
  }
  held.clear();
  waiters.clear();
  return outcomes;
}

TEST_CASE("a URL picks the engine, and a bad one is refused without being quoted") {
  const support::ScratchFolder folder;
  Shop({.url = "sqlite:" + folder / "a b?.db"}).fill(2);
  CHECK(Repository<Item>(Database(" SQLite://" + folder / "a b?.db\n")).count().block() == 2);
  CHECK_FALSE(std::filesystem::exists(folder / "a b?.db-wal"));
  for (const char* url : {"sqlite::memory:", "SQLITE::MEMORY:", "sqlite:///:memory:"}) {
    REQUIRE(Database(url).sql("PRAGMA journal_mode").one<std::string>().block() == "memory");
  }

  CHECK_THROWS_WITH_AS(Database("mysql://ada:secret@localhost/shop"),
                       "a database's URL is sqlite:PATH, sqlite::memory: or postgres://HOST/NAME",
                       std::invalid_argument);
  for (const char* url : {"", "shop.db", "sqlite:"}) CHECK_THROWS_AS(Database{url}, std::invalid_argument);
  CHECK_THROWS_AS(Database({.url = "sqlite::memory:", .max_connections = 1}), std::invalid_argument);
  CHECK_THROWS_AS(Database("sqlite:" + folder / "missing/a.db"), ConnectionError);
  folder.write("text.db", support::numbered_text(5000));
  CHECK_THROWS_AS(Database("sqlite:" + folder / "text.db"), ConnectionError);
}

TEST_CASE("SQLite has WAL, durable commits and foreign keys" * doctest::test_suite("several connections")) {
  const Shop shop;
  CHECK(shop.db.sql("PRAGMA journal_mode").one<std::string>().block() == "wal");
  CHECK(shop.number("PRAGMA synchronous") == 2);
  CHECK(shop.number("PRAGMA foreign_keys") == 1);
  shop.run("VACUUM");
  CHECK(failure(shop.db.listen("news")) == Failure{"DatabaseError", "PostgreSQL"});
}

TEST_CASE("waiting writes share a commit" * doctest::test_suite("several connections")) {
  const Shop shop;
  const std::string log = shop.settings.url.substr(shop.settings.url.find(':') + 1) + "-wal";
  const auto growth_from = [&](const std::vector<Mono<void>>& writes) {
    const auto before = std::filesystem::file_size(log);
    run_as_group(shop, writes);
    return std::filesystem::file_size(log) - before;
  };
  const auto one_commit = growth_from({shop.add("alone").then()});
  CHECK(growth_from({shop.add("a").then(), shop.add("b").then(), shop.add("c").then()}) == one_commit);
  CHECK(shop.count() == 4);
}

TEST_CASE("each write of a shared commit ends as it would have alone") {
  const Shop shop;
  shop.run("CREATE TABLE part (item BIGINT REFERENCES item DEFERRABLE INITIALLY DEFERRED)");
  const auto sql = [&](const char* text) { return shop.db.sql(text).then(); };
  std::vector<std::string> outcomes =
      run_as_group(shop, {shop.add("a").then(), sql("INSERT INTO part VALUES (2)"),
                          sql("INSERT OR FAIL INTO item (name) VALUES ('x'), ('a')"),
                          shop.items.save_all({{0, "y"}, {0, "a"}}).then(), shop.add("b").then()});
  CHECK(outcomes[1] == Failure{"ForeignKeyViolation"});
  CHECK(outcomes[2] == Failure{"UniqueViolation"});
  CHECK(outcomes[3] == Failure{"UniqueViolation"});
  CHECK(names(shop.items.find_all()) == "a,b");

  const Mono<void> restock = sql("UPDATE item SET stock = stock + 1");
  outcomes = run_as_group(shop, {restock, sql("INSERT OR ROLLBACK INTO item (name) VALUES ('a')"), restock});
  CHECK(outcomes[0] + outcomes[2] == "no errorno error");
  CHECK(outcomes[1] == Failure{"UniqueViolation"});
  CHECK(shop.number("SELECT SUM(stock) FROM item") == 4);
}

TEST_CASE("a write that finds the database full fails alone, wherever it is in its group") {
  const Shop shop;
  shop.run("PRAGMA max_page_count = 20");
  const Mono<void> huge = shop.add(std::string(200'000, '.')).then();
  const std::vector<std::string> outcomes = run_as_group(shop, {huge, shop.add("a").then(), huge, shop.add("b").then(),
                                                                shop.db.sql("VACUUM").then(), shop.add("c").then()});
  for (const std::size_t i : {0U, 2U}) CHECK(outcomes[i] == Failure{"DatabaseError", "full"});
  for (const std::size_t i : {1U, 3U, 4U, 5U}) CHECK(outcomes[i] == "no error");
  CHECK(names(shop.items.find_all()) == "a,b,c");
}

TEST_CASE("cancelling one write of a shared commit keeps the others") {
  const Shop shop;
  shop.fill(1);
  const Mono<void> restock = shop.db.sql("UPDATE item SET stock = stock + 1").then();
  const Mono<void> endless = shop.db.sql("UPDATE item SET stock = (" + endless_query() + ")").then();
  auto held = take_all_connections(shop);
  std::atomic<int> completed = 0;
  const Mono<void> counted = restock.then(mono::from_runnable([&] { ++completed; }));
  counted.subscribe();
  const Disposable running = endless.subscribe();
  counted.subscribe();
  REQUIRE(eventually([&] { return shop.db.statistics().waiting == 3; }));
  held.clear();
  REQUIRE(eventually([&] { return shop.db.statistics().waiting == 0; }));
  std::this_thread::sleep_for(10ms);
  running.dispose();
  REQUIRE(eventually([&] { return completed == 2; }));
  CHECK(shop.number("SELECT stock FROM item") == 3);
}

TEST_CASE("a write times out behind a long statement, or another process's lock" *
          doctest::test_suite("several connections")) {
  DatabaseSettings settings = fresh_database();
  const Shop shop(settings);
  settings.acquire_timeout = 200ms;
  const Database impatient(settings);
  const Mono<void> write = impatient.sql("INSERT INTO item (name) VALUES ('late')").then();
  {
    const HeldTransaction lock(shop.db, shop.db.ping());
    CHECK(failure(write) == Failure{"TimeoutError"});
  }
  REQUIRE(shop.settles());
  const Disposable running = impatient.sql("INSERT INTO item (name) " + endless_query()).then().subscribe();
  REQUIRE(eventually([&] { return impatient.statistics().in_use == 1; }));
  CHECK(failure(write) == Failure{"TimeoutError", "writer"});
  running.dispose();
  CHECK(shop.count() == 0);
}

TEST_CASE("any number of stalled streams keep a bounded number of connections" *
          doctest::test_suite("several connections")) {
  const Shop shop;
  const Flux<int> rows = shop.db.sql(numbers(50'000) + "SELECT i FROM n").all<int>();
  std::vector<std::shared_ptr<support::Recorder>> stalled;
  for (int i = 0; i < 70; ++i) {
    rows.subscribe(stalled.emplace_back(std::make_shared<support::Recorder>(1)));
    REQUIRE(eventually([&] { return stalled.back()->signals() == "subscribe 1"; }));
  }
  CHECK(eventually([&] { return shop.db.statistics().in_use == 64; }));
  CHECK(rows.reduce(Long{0}, std::plus<>()).block() == Long{50'000} * 50'001 / 2);
  for (const auto& one : stalled) one->subscription()->cancel();
  CHECK(shop.settles());
}

TEST_CASE("a script can turn foreign keys off to rebuild a table, and they are checked at its end") {
  const Shop shop;
  shop.fill(2);
  shop.run("CREATE TABLE part (item BIGINT REFERENCES item ON DELETE CASCADE)");
  shop.run("INSERT INTO part VALUES (1), (2)");
  const auto rebuild = [&](const std::string& kept) {
    return shop.db.migrate({{1, "",
                             "pragma Foreign_Keys=OFF; CREATE TABLE new (id INTEGER PRIMARY KEY);; INSERT INTO new "
                             "SELECT id FROM item WHERE " +
                                 kept + "; DROP TABLE item; ALTER TABLE new RENAME TO item; -- done"}});
  };
  CHECK(failure(rebuild("id = 1")) == Failure{"MigrationError", "part is left with a broken foreign key"});
  CHECK(rebuild("true").block() == 1);
  CHECK(shop.number("SELECT COUNT(*) FROM part") == 2);
  shop.run("DELETE FROM item WHERE id = 1");
  CHECK(shop.number("SELECT COUNT(*) FROM part") == 1);
}

TEST_CASE("scripts are read from a folder by their names") {
  const support::ScratchFolder folder;
  folder.write("ok/V10__add_stock.SQL", "ten");
  folder.write("ok/002_items.sqlite.sql", "lite");
  folder.write("ok/002_items.postgres.sql", "post");
  folder.write("ok/README.md", "notes");
  const std::vector<Migration> found = read_migrations(folder / "ok");
  REQUIRE(found.size() == 2);
  CHECK(found[0].version == 2);
  CHECK(found[0].sqlite + found[0].postgres + found[0].sql == "litepost");
  CHECK(found[1].description == "add stock");
  CHECK(found[1].sql == "ten");

  for (const char* name : {"twice/1_a.sql", "twice/01_b.sql", "unnumbered/items.sql", "dotted/V1.1__a.sql"})
    folder.write(name, "x");
  folder.write("scriptless/001_items.sql.txt", "x");
  for (const char* bad : {"twice", "unnumbered", "dotted", "scriptless", "missing"})
    CHECK_THROWS_AS(read_migrations(folder / bad), MigrationError);
}

}  // namespace
}  // namespace data_test
