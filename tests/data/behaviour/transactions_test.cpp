#include <data/behaviour/fixture.hpp>

namespace data_test {
namespace {

Mono<void> refusal() { return mono::error(std::runtime_error("refused")); }

TEST_CASE("a transaction sees its own writes, and commits before its element is emitted") {
  const Shop shop;
  const Mono<Long> inside = shop.db.transaction(shop.add("a").then(shop.add("b")).then(shop.items.count()));
  CHECK(inside.flat_map([&](Long seen) { return shop.items.count(field(&Item::id) <= seen); }).block() == 2);
  CHECK(names(shop.db.transaction([&] { return shop.add("c").then_many(shop.items.find_all()); })) == "a,b,c");
  shop.db.transaction([&] { return shop.items.delete_by_id(1); }).block();
  CHECK(shop.count() == 2);
  CHECK(shop.settles());
}

TEST_CASE("a transaction rolls back on an error or a cancel, and can be tried again") {
  const Shop shop;
  CHECK(failure(shop.db.transaction(shop.add("a").then(refusal()))) == Failure{"runtime_error", "refused"});
  CHECK(failure(shop.db.transaction(shop.add("a").then(shop.add("a")))) == Failure{"UniqueViolation"});
  CHECK(names(shop.db.transaction(shop.add("a").concat_with(shop.add("b"))).take(1)) == "a");
  CHECK(shop.count() == 0);

  int attempts = 0;
  const auto flaky = [&] { return shop.add("a").then(++attempts < 3 ? refusal() : mono::empty<void>()); };
  shop.db.transaction(flaky).retry(2).block();
  CHECK(shop.count() == 1);
  CHECK(shop.settles());
}

TEST_CASE("a failed statement loses the transaction even if its error is swallowed") {
  const Shop shop;
  for (const char* bad : {"INSERT INTO item (name) VALUES ('a')", "SELECT * FROM nowhere"}) {
    const Mono<void> swallowed = shop.add("a").then(shop.db.sql(bad).then().on_error_complete());
    CHECK(failure(shop.db.transaction(swallowed)) == Failure{"TransactionError"});
    CHECK(failure(shop.db.transaction(swallowed.then(shop.items.count()))) == Failure{"TransactionError"});
  }
  CHECK(shop.count() == 0);
}

TEST_CASE("a transaction inside another joins it") {
  const Shop shop;
  const Mono<Item> inner = shop.db.transaction(shop.add("inner"));
  CHECK(failure(shop.db.transaction(inner.then(refusal()))) == Failure{"runtime_error"});
  const Mono<void> half_done = shop.db.transaction(shop.add("half").then(refusal())).on_error_complete();
  CHECK(failure(shop.db.transaction(half_done)) == Failure{"TransactionError"});
  CHECK(shop.count() == 0);
  shop.db.transaction(inner.flat_map([&](const Item&) { return shop.add("outer"); })).block();
  CHECK(shop.count() == 2);
}

TEST_CASE("a transaction follows its pipeline across threads, and leaves other databases alone") {
  const Shop shop;
  const Shop other;
  const auto add_elsewhere = [&](int i) { return shop.add(std::to_string(i)).subscribe_on(parallel()); };
  const Mono<Long> work = flux::range(1, 20)
                              .flat_map(add_elsewhere)
                              .publish_on(bounded_elastic())
                              .concat_map([&](const Item& item) { return shop.items.find_by_id(item.id); })
                              .count();
  CHECK(failure(shop.db.transaction(work.then(other.add("kept")).then(refusal()))) == Failure{"runtime_error"});
  CHECK(shop.count() == 0);
  CHECK(other.count() == 1);
  CHECK(shop.db.transaction(work).block() == 20);
  CHECK(shop.count() == 20);
}

TEST_CASE("a write is in its transaction whether a timer, a retry or a shared source sets it off") {
  const Shop shop;
  const Mono<Item> write = shop.add("a");
  const auto then_write = [write](Long) { return write; };
  const Flux<Long> ticks = flux::interval(1ms).on_backpressure_drop().subscribe_on(parallel());
  int attempts = 0;
  const Mono<Item> flaky = mono::defer([&] { return ++attempts == 1 ? refusal().then(write) : write; });
  const Mono<Item> writes[] = {
      mono::delay(1ms).flat_map(then_write),
      mono::never<Item>().timeout(1ms, write),
      flaky.retry_when(Retry::backoff(1, 1ms)),
      ticks.share().take(1).concat_map(then_write).next(),
      ticks.next().cache().flat_map(then_write),
      shop.items.save_all(flux::just(Item{0, "a"}).concat_with(mono::never<Item>())).next(),
  };
  for (const Mono<Item>& each : writes) {
    CAPTURE(&each - writes);
    CHECK(failure(shop.db.transaction(each.then(refusal()))) == Failure{"runtime_error", "refused"});
    REQUIRE(shop.count() == 0);
  }
}

TEST_CASE("what follows a transaction, or is subscribed apart inside it, is outside it" *
          doctest::test_suite("several connections")) {
  const Shop shop;
  const Mono<Long> seen = shop.items.count();
  const Flux<Item> open = shop.db.transaction(shop.add("a").concat_with(mono::never<Item>()));
  CHECK(open.concat_map([&](const Item&) { return seen; }).block_first() == 0);
  const Mono<Long> blocking = mono::from_callable([&] { return *seen.block(); }).subscribe_on(bounded_elastic());
  CHECK(shop.db.transaction(shop.add("b").then(blocking)).block() == 0);

  std::atomic<Long> seen_apart = -1;
  const Mono<void> apart = mono::from_runnable([&] { seen.subscribe([&](Long count) { seen_apart = count; }); });
  const HeldTransaction held(shop.db, shop.add("c").then(apart));
  CHECK(eventually([&] { return seen_apart == 1; }));
}

TEST_CASE("a transaction can be a coroutine") {
  const Shop shop;
  const auto add_two = [&](std::string second) {
    return shop.db.transaction([&shop, second]() -> Mono<Long> {
      co_await shop.add("first");
      co_await shop.add(second);
      co_return co_await shop.items.count();
    });
  };
  CHECK(failure(add_two("first")) == Failure{"UniqueViolation"});
  CHECK(add_two("second").block() == 2);
}

TEST_CASE("a statement that outlives its transaction fails instead of committing alone") {
  const Shop shop;
  const Context inside = *shop.db.transaction(mono::from_callable([] { return Context::current(); })).block();
  CHECK(failure(shop.add("late").context_write(inside)) == Failure{"TransactionError"});
  CHECK(shop.count() == 0);
}

TEST_CASE("reading only some of a stream does not harm its transaction") {
  const Shop shop;
  shop.fill(5000);
  shop.db.transaction(shop.add("before").then_many(shop.items.find_all().take(2)).then(shop.add("after"))).block();
  CHECK(shop.count() == 5002);
}

TEST_CASE("others do not see an open transaction's writes, and are not kept from reading" *
          doctest::test_suite("several connections")) {
  const Shop shop;
  const HeldTransaction open(shop.db, shop.add("unseen").then());
  CHECK(shop.count() == 0);
}

TEST_CASE("500 concurrent purchases from a stock of 100 give exactly 100 successes") {
  const Shop shop;
  const Mono<Long> take_one = shop.db.sql("UPDATE item SET stock = stock - 1 WHERE stock >= 1").rows_updated();
  shop.add("scarce").block();
  for (const Mono<Long>& purchase : {take_one, shop.db.transaction(take_one)}) {
    shop.run("UPDATE item SET stock = 100");
    const auto buy = [&](int) { return purchase.subscribe_on(parallel()); };
    CHECK(flux::range(1, 500).flat_map(buy, 500).reduce(Long{0}, std::plus<>()).block() == 100);
    CHECK(shop.number("SELECT stock FROM item") == 0);
  }
}

}  // namespace
}  // namespace data_test
