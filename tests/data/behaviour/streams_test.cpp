#include <data/behaviour/fixture.hpp>
#include <support/recorder.hpp>

namespace data_test {
namespace {

Shop smallest_pool() {
  DatabaseSettings settings = fresh_database();
  settings.max_connections = 2;
  return Shop(settings);
}

/// Wide enough that a stream of a few thousand crosses in many batches.
void fill_with_wide_rows(const Shop& shop, Long rows) {
  shop.fill(rows);
  shop.db.sql("UPDATE item SET name = name || :padding").bind("padding", std::string(100, '.')).then().block();
}

TEST_CASE("rows follow demand, and the end needs none") {
  const Shop shop;
  StepVerifier::create(shop.db.sql(numbers(3) + "SELECT i FROM n").all<Long>(), 1)
      .expect_next(1)
      .expect_no_event(20ms)
      .then_request(2)
      .expect_next(2, 3)
      .verify_complete();
  StepVerifier::create(shop.items.find_all(), 0).verify_complete();
}

TEST_CASE("a stream that fails part of the way ends in its error") {
  const Shop shop;
  const std::string overflowing = "SELECT abs(-9223372036854770808 - i) FROM n";
  CHECK(failure(shop.db.sql(numbers(20'000) + overflowing).all<Long>()) == Failure{"ValueError"});
  CHECK(shop.settles());
}

TEST_CASE("a query per row inside flat_map over a large find_all works, inside a transaction too") {
  constexpr Long rows = 5000;
  const Shop shop = smallest_pool();
  fill_with_wide_rows(shop, rows);
  const auto by_id = [&](const Item& item) { return shop.items.find_by_id(item.id).flux(); };
  const auto streamed = [&](const Item& item) { return shop.items.find(field(&Item::id) == item.id); };
  const auto written = [&](Item item) {
    ++item.stock;
    return shop.items.save(item).flux();
  };
  const auto transacted = [&](const Item& item) { return shop.db.transaction(by_id(item)); };
  const std::function<Flux<Item>(const Item&)> queries[] = {by_id, streamed, written, transacted};
  for (const auto& query : queries) {
    // Each write of its own would wait for the disk, so only some rows get the costlier queries.
    const auto for_row = [&](const Item& item) {
      return &query == queries || item.id % 10 == 0 ? query(item) : flux::just(item);
    };
    const Mono<Long> all = shop.items.find_all().flat_map(for_row).count();
    CHECK(all.block() == rows);
    CHECK(shop.db.transaction(all).block() == rows);
  }
  CHECK(shop.number("SELECT SUM(stock - id) FROM item") == 2 * rows / 10);
  CHECK(shop.settles());
}

TEST_CASE("a stream does not see the rows that are added while it runs") {
  const Shop shop = smallest_pool();
  fill_with_wide_rows(shop, 5000);
  int copies = 0;
  const Mono<Long> copy_some = shop.items.find_all()
                                   .filter([](const Item& item) { return item.id % 100 == 1; })
                                   .concat_map([&](const Item&) { return shop.add(std::to_string(++copies)); })
                                   .count();
  CHECK(shop.db.transaction(copy_some).block() == 50);
  shop.items.delete_where(field(&Item::id) > 5000).block();
  CHECK(copy_some.block() == 50);
}

TEST_CASE("stalled streams block no other query, and go on afterwards") {
  constexpr int rows = 30'000;
  const Shop shop = smallest_pool();
  shop.fill(rows);
  const Flux<int> stocks = shop.db.sql("SELECT stock FROM item ORDER BY id").all<int>();
  std::vector<std::shared_ptr<support::Recorder>> stalled;
  for (int i = 0; i < 3; ++i) stocks.subscribe(stalled.emplace_back(std::make_shared<support::Recorder>(1)));
  const auto has = [&](std::string_view end) {
    return std::count_if(stalled.begin(), stalled.end(),
                         [&](const auto& one) { return one->signals().ends_with(end); });
  };
  REQUIRE(eventually([&] { return has("subscribe 1") > 0; }));

  CHECK(shop.items.find_by_id(7).block()->stock == 7);
  CHECK(names(shop.items.find(field(&Item::id) == 7)) == "item 7");
  shop.db.transaction(shop.db.sql("UPDATE item SET price = 1 WHERE id = 1").then()).block();
  shop.run("UPDATE item SET price = 2 WHERE id = 1");

  std::string expected = "subscribe";
  for (int i = 1; i <= rows; ++i) expected.append(" ").append(std::to_string(i));
  for (const auto& one : stalled) one->subscription()->request(rows);
  REQUIRE(eventually([&] { return has("complete") == 3; }));
  CHECK(has(expected + " complete") == 3);
  CHECK(shop.settles());
}

TEST_CASE("a slow query holds up no quick one, and stops when cancelled" * doctest::test_suite("several connections")) {
  const Shop shop;
  shop.fill(1);
  const Mono<Long> slow = shop.db.sql(endless_query()).one<Long>();
  CHECK(flux::merge(slow, shop.items.count(), slow).block_first() == 1);
  CHECK(shop.settles());
}

}  // namespace
}  // namespace data_test
