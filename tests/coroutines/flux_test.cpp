#include "helpers.hpp"

namespace coroutine_tests {
namespace {

Flux<int> counted(int last, int& produced) {
  while (produced < last) co_yield ++produced;
}

Mono<Numbers> first_of(Flux<int> numbers, std::size_t count, Demand batch = 1) {
  Numbers seen;
  auto reader = iterate(numbers, batch);
  while (const auto number = co_await reader.next()) {
    seen.push_back(*number);
    if (seen.size() == count) break;
  }
  co_return seen;
}

struct ManualSubscriber final : Subscriber<int> {
  void on_subscribe(std::shared_ptr<Subscription> given) override { subscription = std::move(given); }
  void on_next(int number) override { seen.push_back(number); }
  void on_error(Error error) override { FAIL_CHECK(error.what()); }
  void on_complete() override { completed = true; }

  std::shared_ptr<Subscription> subscription;
  Numbers seen;
  bool completed = false;
};

TEST_CASE("a Flux coroutine runs only as far as there is demand") {
  int produced = 0;
  VirtualTime time;
  const auto subscriber = std::make_shared<ManualSubscriber>();
  counted(3, produced).subscribe(subscriber);
  time.advance_by(1s);
  CHECK(produced == 0);
  subscriber->subscription->request(2);
  time.advance_by(1s);
  CHECK(produced == 2);
  CHECK_FALSE(subscriber->completed);
  subscriber->subscription->request(2);
  time.advance_by(1s);
  CHECK(subscriber->seen == Numbers{1, 2, 3});
  CHECK(subscriber->completed);
}

TEST_CASE("a reader requests a batch at a time, and cancels when it is left") {
  for (const auto& [batch, expected] : {std::pair{1, 3}, {2, 4}, {10, 10}}) {
    int produced = 0;
    bool cancelled = false;
    const Flux<int> numbers = counted(100, produced).do_on_cancel([&] { cancelled = true; });
    CHECK(first_of(numbers, 3, batch).block() == Numbers{1, 2, 3});
    CHECK(produced == expected);
    CHECK(cancelled);
  }
  CHECK_THROWS_AS(first_of(flux::range(1, 3), 3, 0).block(), std::invalid_argument);
}

TEST_CASE("a reader reaches the end of empty, slow and cross-thread streams") {
  CHECK(first_of(flux::empty(), 9).block() == Numbers{});
  CHECK(first_of(flux::range(1, 3).delay_elements(1ms), 9).block() == Numbers{1, 2, 3});
  CHECK(first_of(flux::range(1, 3).subscribe_on(parallel()), 9, 2).block() == Numbers{1, 2, 3});
}

TEST_CASE("a reader gives the elements before an error, then throws it") {
  const auto failing = []() -> Flux<int> {
    co_yield 1;
    co_yield co_await later(2);
    co_await mono::error(Refused("no"));
  };
  const auto tenfold = [](Flux<int> numbers) -> Flux<int> {
    auto reader = iterate(numbers, 8);
    while (const auto number = co_await reader.next()) co_yield 10 * *number;
  };
  CHECK(tenfold(failing()).on_error_return<Refused>(-1).collect_list().block() == Numbers{10, 20, -1});
}

TEST_CASE("elements that were requested but not read are discarded") {
  Numbers discarded;
  first_of(flux::range(1, 9), 1, 3).do_on_discard<int>([&](int n) { discarded.push_back(n); }).block();
  CHECK(discarded == Numbers{2, 3});
}

TEST_CASE("a reader serves its coroutine and those that it awaits directly, and no other") {
  const auto next_of = [](FluxReader<int>& reader) -> Mono<int> { co_return co_await reader.next(); };
  const auto body = [&]() -> Mono<void> {
    auto reader = iterate(flux::range(1, 9));
    const int first = co_await next_of(reader);
    const int second = co_await next_of(reader);
    CHECK(Numbers{first, second} == Numbers{1, 2});
    co_await next_of(reader).subscribe_on(parallel());
  };
  CHECK_THROWS_WITH_AS(body().block(), doctest::Contains("pass the Flux instead"), IllegalStateError);
}

}  // namespace
}  // namespace coroutine_tests
