#include <data/behaviour/fixture.hpp>

namespace data_test {
namespace {

constexpr int cancellations = 1000;

/// Moves one of stock from the first item to the second, with `between` half-way.
Mono<void> transfer(const Database& db, const Mono<void>& between = mono::empty()) {
  return db.transaction(db.sql("UPDATE item SET stock = stock - 1 WHERE id = 1")
                            .then()
                            .then(between)
                            .then(db.sql("UPDATE item SET stock = stock + 1 WHERE id = 2").then()));
}

struct Bank : Shop {
  Bank() : Shop(few_connections()) { items.save_all({{0, "from", {}, 5000}, {0, "to", {}, 0}}).block_last(); }

  static DatabaseSettings few_connections() {
    DatabaseSettings few = fresh_database();
    few.max_connections = 3;
    return few;
  }

  Long transferred() const { return number("SELECT stock FROM item WHERE id = 2"); }

  /// Every connection can be had again, no lock is left, and no transfer is half done.
  void check_whole() const {
    CHECK(settles());
    take_all_connections(*this).clear();
    const Long before = transferred();
    transfer(db).block();
    CHECK(transferred() == before + 1);
    CHECK(number("SELECT SUM(stock) FROM item") == 5000);
  }
};

void cancel_after(const Mono<void>& work, Duration delay) { work.timeout(delay, mono::empty<void>()).block(); }

TEST_CASE("cancelling 1,000 times while waiting for the pool leaves it whole") {
  const Bank bank;
  auto held = take_all_connections(bank);
  const Mono<void> write = bank.db.sql("UPDATE item SET stock = 0").then();
  std::vector<Disposable> waiting;
  waiting.reserve(cancellations);
  std::atomic<int> cancelled = 0;
  for (int i = 0; i < cancellations; ++i) {
    waiting.push_back((i % 2 == 0 ? transfer(bank.db) : write).do_on_cancel([&] { ++cancelled; }).subscribe());
  }
  REQUIRE(eventually([&] { return bank.db.statistics().waiting == cancellations; }));
  for (const Disposable& one : waiting) one.dispose();
  // A cancel from this thread takes effect a little later, and the connections must not come free before then.
  REQUIRE(eventually([&] { return cancelled == cancellations; }));
  held.clear();
  bank.check_whole();
  CHECK(bank.transferred() == 1);
}

TEST_CASE("cancelling 1,000 times while connecting leaves the pool whole" *
          doctest::test_suite("several connections")) {
  const Bank bank;
  for (int round = 0; round < cancellations / 20; ++round) {
    const Database unconnected(bank.settings);
    for (int i = 0; i < 20; ++i) {
      cancel_after(i % 2 == 0 ? unconnected.ping() : transfer(unconnected, mono::never<void>()), i * 10us + 1us);
    }
    unconnected.ping().block();
    CHECK(eventually([&] { return unconnected.statistics().in_use + unconnected.statistics().waiting == 0; }));
  }
  bank.check_whole();
  CHECK(bank.transferred() == 1);
}

TEST_CASE("cancelling 1,000 times in the middle of rows leaves the pool whole") {
  const Bank bank;
  const auto rows = [&](Long count) {
    return bank.db
        .sql(numbers(count) + "SELECT i, CAST(:padding AS TEXT) AS name, 0 AS id, 0 AS price, i AS stock FROM n")
        .bind("padding", std::string(2000, '.'))
        .all<Item>()
        .map([](const Item& item) { return Long{item.stock}; });
  };
  for (int i = 0; i < cancellations; ++i) {
    // Both are more than is read ahead. An endless one also fills a server's socket, which takes long to empty.
    const Flux<Long> some = rows(i % 53 == 0 ? 100'000'000 : 120);
    const int wanted = 1 + i % 50;
    REQUIRE((i % 20 == 0 ? bank.db.transaction(some) : some).take(wanted).block_last() == wanted);
  }
  bank.check_whole();
}

TEST_CASE("cancelling 1,000 times in the middle of a transaction commits nothing") {
  const Bank bank;
  const Flux<Long> half =
      bank.db.sql("UPDATE item SET stock = stock - 1 WHERE id = 1").rows_updated().concat_with(mono::never<Long>());
  for (int i = 0; i < cancellations; ++i) REQUIRE(bank.db.transaction(half).block_first() == 1);
  bank.check_whole();
  CHECK(bank.transferred() == 1);
}

TEST_CASE("a cancel that races with the commit leaves a transaction whole or undone") {
  const Bank bank;
  for (int i = 0; i < 200; ++i) cancel_after(transfer(bank.db), 1us + i * 15us);
  bank.check_whole();
}

TEST_CASE("cancelling stops a running write, inside a transaction too") {
  const Bank bank;
  const Mono<void> endless = bank.db.sql("UPDATE item SET stock = (" + endless_query() + ") % 10").then();
  for (const Duration delay : {1ms, 5ms, 30ms}) {
    cancel_after(endless, delay);
    cancel_after(transfer(bank.db, endless), delay);
  }
  bank.check_whole();
  CHECK(bank.transferred() == 1);
}

}  // namespace
}  // namespace data_test
