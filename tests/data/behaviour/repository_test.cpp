#include <data/behaviour/fixture.hpp>

namespace data_test {

struct Country {
  std::string code;
  std::string order;
  bool operator==(const Country&) const = default;
};

struct HTTPOrderLine {
  std::optional<int> id;
};

}  // namespace data_test

template <>
struct sluice::data::Table<data_test::Country> {
  static constexpr auto name = "Countries";
  static constexpr auto id = &data_test::Country::code;
};

namespace data_test {
namespace {

constexpr auto item_name = field(&Item::name);
constexpr auto item_price = field(&Item::price);
constexpr auto item_stock = field(&Item::stock);

TEST_CASE("a repository saves, finds, counts and deletes") {
  const Shop shop;
  Item pen = *shop.items.save({0, "pen", 1.5, 3}).block();
  CHECK(pen == Item{1, "pen", 1.5, 3});
  CHECK(shop.add("ink").block()->id == 2);

  pen.price.reset();
  CHECK(shop.items.save(pen).block() == pen);
  CHECK(shop.items.find_by_id(1).block() == pen);
  CHECK(names(shop.items.find_all()) == "pen,ink");
  CHECK(shop.items.exists_by_id(1).block() == true);
  CHECK(shop.count() == 2);

  shop.items.delete_by_id(1).block();
  shop.items.delete_by_id(1).block();
  CHECK(shop.items.find_by_id(1).block() == std::nullopt);
  CHECK(shop.items.exists_by_id(1).block() == false);
  CHECK(failure(shop.items.save(pen)) == Failure{"RowNotFound"});
  CHECK(shop.items.update(pen).block() == std::nullopt);
  CHECK(names(shop.items.find_all()) == "ink");
}

TEST_CASE("insert keeps a given id, never overwrites, and later ids are higher") {
  const Shop shop;
  CHECK(shop.items.insert({1, "one"}).block()->id == 1);
  CHECK(shop.add("two").block()->id == 2);
  CHECK(shop.items.insert({50, "fifty"}).block()->id == 50);
  CHECK(shop.items.insert({7, "seven"}).block()->id == 7);
  CHECK(shop.items.insert({-3, "negative"}).block()->id == -3);
  CHECK(shop.items.insert({0, "next"}).block()->id == 51);
  CHECK(failure(shop.items.insert({7, "again"})) == Failure{"UniqueViolation"});
  CHECK(names(shop.items.find_all()) == "negative,one,two,seven,fifty,next");
}

TEST_CASE("the table and the id can be declared, and otherwise follow the struct") {
  const Database db(fresh_database());
  define(db, "CREATE TABLE countries (code TEXT PRIMARY KEY, \"order\" TEXT)");
  const Repository<Country> countries(db);
  countries.insert({"se", "north"}).block();
  countries.save({"se", "North"}).block();
  CHECK(countries.find_by_id("se").block() == Country{"se", "North"});
  CHECK(countries.find_by_id("SE").block() == std::nullopt);

  define(db, "CREATE TABLE http_order_line (id $ID)");
  const Repository<HTTPOrderLine> lines(db);
  CHECK(lines.save({}).block()->id == 1);
  CHECK(lines.save({1}).block()->id == 1);

  define(db, "CREATE TABLE \"Odd \"\".Name\" (id INTEGER PRIMARY KEY, name TEXT, price REAL, stock SMALLINT)");
  const Repository<Item> odd(db, R"("Odd "".Name")");
  CHECK(odd.insert({4, "a", 0.5, 1}).block() == Item{4, "a", 0.5, 1});
  CHECK(odd.find_by_id(Long{1} << 40).block() == std::nullopt);
}

TEST_CASE("save_all keeps order, and saves all or none") {
  const Shop shop;
  CHECK(names(shop.items.save_all({})).empty());
  CHECK(names(shop.items.save_all({{0, "a"}, {0, "b"}})) == "a,b");
  CHECK(names(shop.items.save_all({{2, "B"}, {0, "c"}, {1, "A"}})) == "B,c,A");
  CHECK(failure(shop.items.save_all({{0, "d"}, {0, "c"}})) == Failure{"UniqueViolation"});
  CHECK(failure(shop.items.save_all({{0, "d"}, {99, "e"}})) == Failure{"RowNotFound"});
  CHECK(names(shop.items.find_all()) == "A,B,c");

  const Flux<Item> many = flux::range(1, 1000).map([](int i) { return Item{0, std::to_string(i), {}, i}; });
  const auto is_in_place = [](Long index, const Item& saved) { return saved.stock == index + 1; };
  CHECK(shop.items.save_all(many).index(is_in_place).filter([](bool right) { return right; }).count().block() == 1000);
  CHECK(shop.count() == 1003);
}

TEST_CASE("conditions compare and combine") {
  const Shop shop;
  shop.items.save_all({{0, "a", 5, 0}, {0, "b", 10, 1}, {0, "c", {}, 2}, {0, "d", 20.5, 3}}).block_last();
  Condition<Item> chain = item_stock == 3;
  for (int i = 0; i < 499; ++i) chain = std::move(chain) || item_stock == 100 + i;
  CHECK_THROWS_AS((void)(chain || item_stock == 0), ValueError);

  const std::pair<Condition<Item>, const char*> cases[] = {
      {{}, "a,b,c,d"},
      {!Condition<Item>(), ""},
      {Condition<Item>() && item_price < 10, "a"},
      {item_price <= 10, "a,b"},
      {item_price > 10, "d"},
      {item_price >= 10.0, "b,d"},
      {item_price != 10, "a,d"},
      {item_price == std::nullopt, "c"},
      {item_price != std::optional<double>(), "a,b,d"},
      {item_stock < (Long{1} << 40), "a,b,c,d"},
      {item_stock.between(1, 2), "b,c"},
      {!item_stock.between(1, 2), "a,d"},
      {item_name.in({"d", "a", "A"}), "a,d"},
      {item_stock.in(std::vector<int>()), ""},
      {(item_stock == 0 || item_stock == 1) && item_price > 5, "b"},
      {item_stock == 0 || (item_stock == 1 && item_price > 5), "a,b"},
      {!(item_stock == 0 || item_price.is_null()), "b,d"},
      {!!(item_name == "a"), "a"},
      {chain, "d"},
  };
  for (const auto& [condition, expected] : cases) CHECK(names(shop.items.find(condition)) == expected);

  CHECK(shop.items.count(item_stock > 0).block() == 3);
  CHECK(shop.items.exists(item_stock > 3).block() == false);
  CHECK(shop.items.find_one(item_stock > 2).block()->name == "d");
  CHECK(failure(shop.items.find_one(item_stock > 1)) == Failure{"TooManyElementsError"});
  CHECK(shop.items.delete_where(item_price.is_not_null()).block() == 3);
}

TEST_CASE("text is searched for literally") {
  const Shop shop;
  for (const char* text : {"100%", "100 x", "a_b", "axb", "a\\b", "Laptop", "LAP", "École", "it's"})
    shop.add(text).block();
  const std::pair<Condition<Item>, const char*> cases[] = {
      {item_name.contains("%"), "100%"},
      {item_name.contains("a_b"), "a_b"},
      {item_name.contains("\\"), "a\\b"},
      {item_name.contains("'"), "it's"},
      {item_name.contains("Lap"), "Laptop"},
      {item_name.contains("lap"), ""},
      {!item_name.contains(""), ""},
      {item_name.contains_ignoring_case("lAp"), "Laptop,LAP"},
      {item_name.contains_ignoring_case("ÉCOLE"), "École"},
      {item_name.contains_ignoring_case("école"), ""},
      {item_name.equals_ignoring_case("Lap"), "LAP"},
      {item_name.starts_with("a"), "a_b,axb,a\\b"},
      {item_name.ends_with("0%"), "100%"},
      {item_name.ends_with("École"), "École"},
      {item_name.ends_with("xaxb"), ""},
      {!item_name.ends_with(""), ""},
  };
  for (const auto& [condition, expected] : cases) CHECK(names(shop.items.find(condition)) == expected);
}

TEST_CASE("rows sort by bytes, with NULL last and ties by id, and pages divide them") {
  const Shop shop;
  shop.items.save_all({{0, "b", 2, 1}, {0, "é", {}, 0}, {0, "Z", 1, 1}, {0, "a", 2, 0}, {0, "_", {}, 1}}).block_last();
  // An update moves a row in PostgreSQL's file.
  shop.run("UPDATE item SET stock = stock WHERE id = 1");
  CHECK(names(shop.items.find_all()) == "b,é,Z,a,_");
  CHECK(names(shop.items.find_all(item_name.ascending())) == "Z,_,a,b,é");
  CHECK(names(shop.items.find(item_name < "a")) == "Z,_");
  CHECK(names(shop.items.find_all(item_price.ascending())) == "Z,b,a,é,_");
  CHECK(names(shop.items.find_all(item_price.descending())) == "é,_,b,a,Z");
  CHECK(names(shop.items.find_all(item_stock.descending().then(item_name.ascending()))) == "Z,_,b,a,é");
  CHECK(names(shop.items.find_all(Sort<Item>::parse(" Stock,DESC, name"))) == "Z,_,b,a,é");
  CHECK_THROWS_AS(Sort<Item>::parse("name; DROP TABLE item"), ValueError);

  CHECK(names(shop.items.find_all({.number = 1, .size = 2})) == "Z,a");
  CHECK(names(shop.items.find_all(item_name.ascending(), Page{2, 2})) == "é");
  CHECK(names(shop.items.find(item_stock == 1, Page{1, 2})) == "_");
  CHECK(names(shop.items.find_all(Page{3, 2})).empty());
  for (const Page page : {Page{-1, 2}, Page{0, 0}, Page{0, -1}, Page{INT64_MAX, 2}}) {
    CHECK(failure(shop.items.find_all(page)) == Failure{"ValueError", "page"});
  }
}

TEST_CASE("reads by id from many threads each get their own row") {
  const Shop shop;
  shop.fill(500);
  const auto is_right = [&](int id) {
    return shop.items.find_by_id(id)
        .filter([id](const Item& item) { return item.stock == id; })
        .subscribe_on(parallel());
  };
  CHECK(flux::range(1, 600).flat_map(is_right).count().block() == 500);
}

}  // namespace
}  // namespace data_test
