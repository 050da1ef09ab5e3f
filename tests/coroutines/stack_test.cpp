#include "helpers.hpp"

namespace coroutine_tests {
namespace {

Mono<int> one() { co_return 1; }

Mono<int> sum_of(int count, Mono<int> (*term)()) {
  int sum = 0;
  for (int i = 0; i < count; ++i) sum += co_await term();
  co_return sum;
}

Mono<int> descend(int levels, Mono<int> bottom) {
  if (levels == 0) co_return co_await bottom;
  co_return 1 + co_await descend(levels - 1, std::move(bottom));
}

Mono<int> descend_through_map(int levels) {
  if (levels == 0) co_return 0;
  co_return co_await descend_through_map(levels - 1).map([](int depth) { return depth + 1; });
}

TEST_CASE("a million ready awaits do not grow the stack") {
  CHECK(sum_of(1'000'000, [] { return mono::just(1); }).block() == 1'000'000);
  CHECK(sum_of(200'000, one).block() == 200'000);
  CHECK(sum_of(100'000, [] { return mono::from_callable([] { return 1; }); }).block() == 100'000);
}

TEST_CASE("a long chain of nested coroutines does not grow the stack") {
  CHECK(descend(200'000, later(0)).block() == 200'000);
  CHECK(descend_through_map(50'000).block() == 50'000);
}

TEST_CASE("cancelling a long chain of nested coroutines does not grow the stack") {
  bool cancelled = false;
  VirtualTime time;
  Disposable running = descend(200'000, mono::never<int>().do_on_cancel([&] { cancelled = true; })).subscribe();
  time.advance_by(1s);
  running.dispose();
  time.advance_by(0s);
  CHECK(cancelled);
}

TEST_CASE("a coroutine that spins lets the worker's other work run") {
  const auto awaiting = []() -> Flux<int> {
    for (;;) co_await mono::just(1);
  };
  const auto yielding = []() -> Flux<int> {
    for (;;) co_yield 1;
  };
  CHECK_THROWS_AS(awaiting().block_last(5ms), TimeoutError);
  CHECK_THROWS_AS(yielding().block_last(5ms), TimeoutError);
}

}  // namespace
}  // namespace coroutine_tests
