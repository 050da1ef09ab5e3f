#include <data/behaviour/fixture.hpp>

namespace data_test {
namespace {

TEST_CASE("a statement runs only when subscribed, and again for each subscriber") {
  const Shop shop;
  shop.fill(3);
  const Mono<Long> restock =
      shop.db.sql("UPDATE item SET stock = stock + :n WHERE id > 1").bind("n", 10).rows_updated();
  CHECK(shop.number("SELECT SUM(stock) FROM item") == 6);
  CHECK(restock.block() == 2);
  CHECK(restock.block() == 2);
  CHECK(shop.number("SELECT SUM(stock) FROM item") == 46);
}

TEST_CASE("parameters are bound by name, and colons elsewhere are left alone") {
  const Shop shop;
  const std::string text = "x'); DELETE FROM item; -- :other";
  shop.fill(3);
  const Sql insert = shop.db.sql("INSERT INTO item (stock, name, price) VALUES (:n, :name, :n); -- :not\n");
  CHECK(insert.bind("name", "first").bind(":name", text).bind("n", 4).rows_updated().block() == 1);
  CHECK(shop.items.find_by_id(4).block() == Item{4, text, 4, 4});
  CHECK(shop.db.sql("SELECT ':a '':b' || :c /* :d */ AS \":e\"").bind("c", "!").one<std::string>().block() ==
        ":a ':b!");
  CHECK(shop.db.sql("SELECT id FROM item ORDER BY id LIMIT:n").bind("n", 1).one<Long>().block() == 1);
  CHECK(shop.db.sql("\xEF\xBB\xBFSELECT :n;\r\n\r\n").bind("n", 1).one<Long>().block() == 1);

  const Sql among = shop.db.sql("SELECT * FROM item WHERE id IN (:ids) AND stock > :low ORDER BY id").bind("low", 1);
  CHECK(names(among.bind("ids", std::vector{1, 2, 3}).all<Item>()) == "item 2,item 3");
  CHECK(failure(among.bind("ids", std::vector<int>()).then()) == Failure{"ValueError", "ids"});
  CHECK(failure(among.bind("ids", std::vector<int>(40'000)).then()) == Failure{"ValueError", "32766"});
}

TEST_CASE("mistakes in a statement are its error, and change nothing") {
  const Shop shop;
  shop.fill(1);
  const std::pair<std::string, const char*> cases[] = {
      {"SELECT :missing", ":missing"},
      {"SELECT $1", ":name"},
      {" -- nothing\n", "no statement"},
      {"DELETE FROM item; SELECT 1", "one statement"},
      {"CREATE TABLE t (a INTEGER); DELETE FROM item", ""},
      {"/* first */ Begin", "transaction"},
      {std::string("DELETE FROM item\0 WHERE id = 9", 30), "NUL"},
      {"SELEC 1", "SELEC"},
      {"SELECT \"nmae\" FROM item", "nmae"},
      {"WITH a AS (SELECT 1) SELECT * FROM nowhere", "nowhere"},
  };
  for (const auto& [sql, message] : cases) CHECK(failure(shop.db.sql(sql).then()) == Failure{"SqlError", message});
  CHECK(failure(shop.db.sql("SELECT 1").bind("spare", 1).then()) == Failure{"SqlError", ":spare"});
  CHECK(shop.count() == 1);
}

TEST_CASE("one() gives the only row, and rows_updated() counts only the statement's own") {
  const Shop shop;
  shop.fill(3);
  CHECK(shop.db.sql("SELECT id FROM item WHERE id > 3").one<Long>().block() == std::nullopt);
  CHECK(failure(shop.db.sql("SELECT id FROM item").one<Long>()) == Failure{"TooManyElementsError"});
  CHECK(shop.number("UPDATE item SET stock = 9 WHERE id = 1 RETURNING stock") == 9);
  CHECK(shop.db.sql("SELECT * FROM item").rows_updated().block() == 0);
  CHECK(shop.db.sql("CREATE TABLE part (item BIGINT REFERENCES item ON DELETE CASCADE)").rows_updated().block() == 0);
  shop.run("INSERT INTO part VALUES (1), (1), (2)");
  CHECK(shop.db.sql("DELETE FROM item WHERE id = 1").rows_updated().block() == 1);
  CHECK(shop.number("SELECT COUNT(*) FROM part") == 1);
  CHECK(shop.db.sql("DELETE FROM item RETURNING id").all<Long>().count().block() == 2);
}

TEST_CASE("each broken constraint has its type") {
  const Shop shop;
  shop.fill(2);
  shop.run(
      "CREATE TABLE part (a BIGINT REFERENCES item, b BIGINT REFERENCES item ON DELETE RESTRICT, "
      "c BIGINT REFERENCES item DEFERRABLE INITIALLY DEFERRED)");
  shop.run("INSERT INTO part (b) VALUES (2)");
  const std::pair<const char*, const char*> cases[] = {
      {"INSERT INTO item (name) VALUES ('item 1')", "UniqueViolation"},
      {"INSERT INTO part (a) VALUES (9)", "ForeignKeyViolation"},
      {"INSERT INTO part (c) VALUES (9)", "ForeignKeyViolation"},
      {"DELETE FROM item WHERE id = 2", "ForeignKeyViolation"},
      {"INSERT INTO item (name) VALUES (NULL)", "ConstraintViolation"},
      {"UPDATE item SET stock = -1", "ConstraintViolation"},
  };
  for (const auto& [sql, type] : cases) CHECK(failure(shop.db.sql(sql).then()) == Failure{type});
  CHECK(failure(shop.db.transaction(shop.db.sql(cases[2].first).then())) == Failure{"ForeignKeyViolation"});
  CHECK(shop.number("SELECT COUNT(*) FROM part") == 1);
  CHECK(shop.settles());
}

TEST_CASE("a batch is all or nothing") {
  const Shop shop;
  const Sql two = shop.db.sql("INSERT INTO item (name) VALUES (:name)").bind("name", "a").add().bind("name", "b").add();
  CHECK(failure(two.bind("name", "a").rows_updated()) == Failure{"UniqueViolation"});
  CHECK(shop.count() == 0);
  CHECK(two.rows_updated().block() == 2);
}

TEST_CASE("a write that fails does not touch those beside it") {
  const Shop shop;
  const auto add = [&](int i) {
    return shop.items.save({.name = std::to_string(i), .stock = i % 3 == 0 ? -1 : i})
        .map([](const Item& saved) { return saved.stock; })
        .on_error_resume<ConstraintViolation>([](const ConstraintViolation&) { return mono::just(0); });
  };
  CHECK(flux::range(1, 300).flat_map(add).reduce(0, std::plus<>()).block() == 30'000);
  CHECK(shop.number("SELECT SUM(stock) FROM item") == 30'000);
}

TEST_CASE("a statement that was run before follows a change to the schema") {
  const Shop shop;
  shop.fill(1);
  const Mono<Item> first = shop.db.sql("SELECT * FROM item").one<Item>();
  CHECK(first.block() == Item{1, "item 1", {}, 1});
  shop.run("ALTER TABLE item DROP COLUMN price");
  shop.run("ALTER TABLE item ADD COLUMN price DOUBLE PRECISION DEFAULT 7");
  CHECK(first.block() == Item{1, "item 1", 7, 1});
}

TEST_CASE("more statements than are kept prepared all work") {
  const Shop shop;
  const auto select = [&](int i) { return shop.db.sql("SELECT " + std::to_string(i % 600)).one<int>(); };
  CHECK(flux::range(0, 1200).flat_map(select).reduce(0, std::plus<>()).block() == 599 * 600);
}

TEST_CASE("a wait for a connection times out, and the write never happens") {
  DatabaseSettings settings = fresh_database();
  settings.max_connections = 2;
  settings.acquire_timeout = 1500ms;
  const Shop shop(settings);
  auto held = take_all_connections(shop);
  CHECK(failure(shop.add("late")) == Failure{"TimeoutError"});
  held.clear();
  CHECK(shop.settles());
  CHECK(shop.count() == 0);
}

}  // namespace
}  // namespace data_test
