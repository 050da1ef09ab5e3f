#include <data/behaviour/fixture.hpp>

#include <limits>

namespace data_test {

enum class Colour { red, dark_green };

struct Email {
  std::string address;
  bool operator==(const Email&) const = default;
};

struct Everything {
  Long id = 0;
  Long big = 0;
  double real_number = 0;
  bool flag = false;
  std::string words;
  Bytes raw;
  Colour colour = Colour::red;
  Timestamp moment;
  std::chrono::sys_days day;
  std::optional<Long> maybe;

  bool operator==(const Everything&) const = default;
};

struct Account {
  Long id = 0;
  Email email;
  std::string passwordHash;
  int login_count = 0;
  std::string note = "none";
  std::vector<int> scratch;
};

}  // namespace data_test

template <>
struct sluice::json::Mapping<data_test::Email> {
  static std::string to_json(const data_test::Email& email) { return email.address; }
  static data_test::Email from_json(std::string text) {
    if (!text.contains('@')) throw std::invalid_argument("not an address");
    return {std::move(text)};
  }
};

template <>
struct sluice::json::Mapping<data_test::Account> {
  using A = data_test::Account;
  static constexpr auto members =
      json::members(json::member(&A::passwordHash).ignored(), json::member(&A::scratch).ignored(),
                    json::member(&A::login_count).named("visits"));
};

template <>
struct sluice::data::Table<data_test::Account> {
  static constexpr auto columns = data::columns(data::column(&data_test::Account::note).named("Remark").or_default());
};

namespace data_test {
namespace {

Repository<Everything> everything_table(const Database& db) {
  define(db,
         "CREATE TABLE everything (id $ID, big BIGINT, real_number DOUBLE PRECISION, flag BOOLEAN, words TEXT, "
         "raw $BYTES, colour TEXT, moment TIMESTAMPTZ, day DATE, maybe BIGINT)");
  return Repository<Everything>(db);
}

TEST_CASE("every kind of value comes back exactly, at both ends of its range") {
  using namespace std::chrono;
  using Longs = std::numeric_limits<Long>;
  using Reals = std::numeric_limits<double>;
  const auto table = everything_table(Database(fresh_database()));
  Bytes every_byte;
  for (int byte = 0; byte < 256; ++byte) every_byte.push_back(static_cast<std::byte>(byte));
  const sys_days first_day = year(1) / 1 / 1;
  const sys_days last_day = year(9999) / 12 / 31;
  const sys_days may = 2024y / 5 / 17;

  for (Everything value : std::vector<Everything>{
           {},
           {0, Longs::max(), Reals::max(), true, "é ✓ 😀 ' \" \\ :x ? $1\r\n", every_byte, Colour::dark_green,
            last_day + 24h - 1us, last_day, Longs::min()},
           {0, Longs::min(), Reals::denorm_min(), false, "007", Bytes(1), Colour::red, first_day, first_day, 0},
           {0, (1LL << 53) + 1, 0.1 + 0.2, true, std::string(300'000, 'x'), {}, Colour::red, Timestamp(-1us), may, {}},
           {0, -1, -Reals::infinity(), true, " padded ", {}, Colour::red, may + 250ms, may, {}},
           {0, 1, 3, true, "NULL", {}, Colour::red, may + 9h, may, {}},
       }) {
    const Everything saved = *table.save(value).block();
    value.id = saved.id;
    CHECK(saved == value);
    CHECK(table.find_by_id(saved.id).block() == value);
    CHECK(table
              .exists(field(&Everything::moment) == value.moment && field(&Everything::day) == value.day &&
                      field(&Everything::raw) == value.raw && field(&Everything::flag) == value.flag &&
                      field(&Everything::colour) == value.colour &&
                      field(&Everything::real_number) == value.real_number)
              .block() == true);
  }
}

TEST_CASE("times are kept to the microsecond, and sort as times") {
  const Database db(fresh_database());
  const auto table = everything_table(db);
  const Timestamp noon = std::chrono::sys_days(2024y / 5 / 17) + 12h;
  for (const auto offset : {250'001us, 0us, -1us, 1'000'000us, 250'000us, 1us})
    table.save({.moment = noon + offset}).block();
  const auto micros = [noon](const Everything& row) { return (row.moment - noon).count(); };
  StepVerifier::create(
      table.find(field(&Everything::moment) >= noon, field(&Everything::moment).ascending()).map(micros))
      .expect_next(0, 1, 250'000, 250'001, 1'000'000)
      .verify_complete();

  using Fine = std::chrono::sys_time<std::chrono::nanoseconds>;
  CHECK(db.sql("SELECT :t").bind("t", Fine(1999ns)).one<Fine>().block() == Fine(1us));
  CHECK(db.sql("SELECT :t").bind("t", Fine(-1ns)).one<Fine>().block() == Fine(-1us));
  const Timestamp engine_time = *db.sql("SELECT CURRENT_TIMESTAMP").one<Timestamp>().block();
  CHECK(std::chrono::abs(engine_time - std::chrono::system_clock::now()) < 10min);
}

TEST_CASE("a value that either engine would change is refused by both, by name") {
  const Database db(fresh_database());
  const auto table = everything_table(db);
  CHECK(failure(table.save({.real_number = std::nan("")})) == Failure{"ValueError", "real_number"});
  CHECK(failure(table.save({.words = std::string("a\0b", 3)})) == Failure{"ValueError", "words"});
  CHECK(failure(table.save({.words = "caf\xE9"})) == Failure{"ValueError", "UTF-8"});
  CHECK(failure(table.save({.colour = static_cast<Colour>(9)})) == Failure{"ValueError", "colour"});
  CHECK(failure(table.save({.moment = Timestamp::max()})) == Failure{"ValueError", "moment"});
  CHECK(failure(table.find(field(&Everything::words).contains({"\0", 1}))) == Failure{"ValueError", "NUL"});
  CHECK(failure(db.sql("SELECT :n").bind("n", UINT64_MAX).then()) == Failure{"ValueError", "n: "});
  CHECK(table.count().block() == 0);
  CHECK_FALSE(std::signbit(table.save({.real_number = -0.0}).block()->real_number));
}

TEST_CASE("numbers convert between kinds only if that changes nothing") {
  const Shop shop;
  shop.fill(4);
  CHECK(shop.number("SELECT SUM(id) FROM item") == 10);
  CHECK(shop.db.sql("SELECT AVG(stock) FROM item").one<double>().block() == 2.5);
  CHECK(shop.db.sql("SELECT COUNT(*) FROM item").one<double>().block() == 4);
  CHECK(shop.number("SELECT 2.0") == 2);
  CHECK(shop.db.sql("SELECT 1 < 2").one<bool>().block() == true);
  CHECK(shop.db.sql("SELECT MAX(price) FROM item").one<std::optional<double>>().block().value() == std::nullopt);
  CHECK(failure(shop.db.sql("SELECT 2.5 AS half").one<Long>()) == Failure{"MappingError", "column half"});
  CHECK(failure(shop.db.sql("SELECT 3000000000 AS big").one<int>()) == Failure{"MappingError", "column big"});
  CHECK(failure(shop.db.sql("SELECT -1 AS low").one<unsigned>()) == Failure{"MappingError", "column low"});
  CHECK(failure(shop.db.sql("SELECT 9007199254740993 AS odd").one<double>()) == Failure{"MappingError", "column odd"});
  CHECK(failure(shop.db.sql("SELECT 2 AS two").one<bool>()) == Failure{"MappingError", "column two"});
}

TEST_CASE("columns are matched by name, and a mismatch names the column") {
  const Shop shop;
  const auto read = [&](const std::string& columns) { return shop.db.sql("SELECT " + columns).one<Item>(); };
  CHECK(read("3 AS \"STOCK\", 0 AS extra, NULL AS price, 'a' AS name, 7 AS id").block() == Item{7, "a", {}, 3});

  const std::pair<const char*, const char*> cases[] = {
      {"1 AS id, 'a' AS name, 2 AS stock", "column price is not in the result (id, name, stock)"},
      {"1 AS id, NULL AS name, 1 AS price, 2 AS stock", "column name: it is NULL"},
      {"1 AS id, 'a' AS name, 1 AS price, 'many' AS stock", "column stock: it has text"},
      {"1 AS id, 5 AS name, 1 AS price, 2 AS stock", "column name: it has an integer"},
      {"1 AS id, 2 AS id, 'a' AS name, 1 AS price, 2 AS stock", "column id is in the result twice"},
  };
  for (const auto& [columns, message] : cases) CHECK(failure(read(columns)) == Failure{"MappingError", message});
  CHECK(failure(shop.db.sql("SELECT 1 AS a, 2 AS b").one<Long>()) == Failure{"MappingError", "(a, b)"});
  CHECK(failure(shop.db.sql("SELECT 'blue' AS c").all<Colour>()) == Failure{"MappingError", "column c"});
  CHECK(shop.settles());
}

TEST_CASE("a struct's JSON mapping gives conversions and other names, and what it hides is still stored") {
  const Database db(fresh_database());
  define(db, "CREATE TABLE account (id $ID, email TEXT, password_hash TEXT, login_count INTEGER, remark TEXT)");
  const Repository<Account> accounts(db);
  accounts.save({0, {"a@b"}, "secret", 3, "kept", {1}}).block();
  const Account found = *accounts.find_one(field(&Account::email) == Email{"a@b"}).block();
  CHECK(found.passwordHash == "secret");
  CHECK(found.note == "kept");
  CHECK(found.scratch.empty());

  const Account partial = *db.sql("SELECT id, email, password_hash, 9 AS visits FROM account").one<Account>().block();
  CHECK(partial.login_count == 9);
  CHECK(partial.note == "none");
  CHECK_THROWS_AS(Sort<Account>::parse("passwordHash"), ValueError);
  CHECK(failure(db.sql("SELECT 'x' AS mail").one<Email>()) == Failure{"MappingError", "column mail: not an address"});
}

}  // namespace
}  // namespace data_test
