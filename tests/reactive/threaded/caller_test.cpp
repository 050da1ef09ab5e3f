// Pipelines that are started from a plain thread, with no server or scheduler under it.
#include <sluice/reactive.hpp>

#include <doctest/doctest.h>
#include <support/recorder.hpp>

#include <atomic>

using namespace sluice;
using namespace std::chrono_literals;
using support::eventually;

TEST_CASE("block gives the value, emptiness or the error") {
  CHECK(mono::just(2).delay_element(1ms).block() == 2);
  CHECK(mono::empty<int>().block() == std::nullopt);
  CHECK(flux::range(1, 10'000).block_last() == 10'000);
  CHECK(flux::interval(1ms).block_first() == 0);
  CHECK_THROWS_AS(mono::error<void>(OverflowError("full")).block(), OverflowError);
}

TEST_CASE("block times out and cancels, whether the source is silent or endless") {
  int cancellations = 0;
  for (const auto& source : {flux::never<std::int64_t>(), flux::range(std::int64_t{0}, unbounded)}) {
    CHECK_THROWS_AS(source.do_on_cancel([&] { ++cancellations; }).block_last(5ms), TimeoutError);
  }
  CHECK(cancellations == 2);
}

TEST_CASE("block is refused on shared threads, and allowed on elastic ones and inside another block") {
  const auto blocking = mono::from_callable([] { return mono::delay(1ms).block(); });
  CHECK_THROWS_AS(blocking.subscribe_on(parallel()).block(), IllegalStateError);
  CHECK_THROWS_AS(blocking.subscribe_on(single()).block(), IllegalStateError);
  CHECK(blocking.subscribe_on(bounded_elastic()).block() == 0);
  CHECK(blocking.block() == 0);
}

TEST_CASE("an exception from another thread is the caller's alone when block throws it") {
  for (int round = 0; round < 50; ++round) {
    bool finalized = false;
    const auto failing = mono::from_callable([]() -> int { throw std::runtime_error("from afar"); });
    CHECK_THROWS_WITH(failing.do_finally([&](SignalType) { finalized = true; }).subscribe_on(single()).block(),
                      "from afar");
    CHECK(finalized);
  }
}

TEST_CASE("block works in a destructor that runs as its thread ends") {
  struct LastWords {
    ~LastWords() { *result = mono::delay(1ms).block().value_or(-1); }
    std::int64_t* result;
  };
  std::int64_t result = -1;
  std::thread([&] {
    thread_local const LastWords last_words{&result};
    mono::just(1).block();
  }).join();
  CHECK(result == 0);
}

TEST_CASE("subscribe runs a pipeline that never waits to its end before it returns") {
  int sum = 0;
  const Disposable handle = flux::range(1, 10'000).subscribe([&](int n) { sum += n; });
  CHECK(sum == 50'005'000);
  CHECK(handle.is_disposed());
}

TEST_CASE("subscribe carries on in the background until it is disposed, and then frees its captures") {
  const auto ticks = std::make_shared<std::atomic<int>>(0);
  const Disposable handle = flux::interval(1ms).subscribe([ticks](auto) { ++*ticks; });
  CHECK(eventually([&] { return *ticks >= 3; }));
  handle.dispose();
  CHECK(handle.is_disposed());
  CHECK(eventually([&] { return ticks.use_count() == 1; }));
}

TEST_CASE("a subscription made inside a block outlives it") {
  const auto recorder = std::make_shared<support::Recorder>(1);
  mono::from_callable([&] { mono::just(7).delay_element(2ms).subscribe(recorder); }).block();
  CHECK(eventually([&] { return recorder->signals() == "subscribe 7 complete"; }));
}

TEST_CASE("subscribe never delivers another thread's elements before it returns") {
  std::atomic<bool> produced = false;
  std::atomic<int> on_caller = 0;
  std::atomic<bool> completed = false;
  const auto far = flux::range(0, 1000).do_on_next([&](int) { produced = true; }).subscribe_on(single());
  // The outer step holds the caller until the far thread has an element waiting for it.
  const auto wait_for_far = [&] { eventually([&] { return produced.load(); }); };
  flux::just(far)
      .do_on_complete(wait_for_far)
      .flat_map([](Flux<int> inner) { return inner; })
      .subscribe(
          [&, caller = std::this_thread::get_id()](int) { on_caller += std::this_thread::get_id() == caller ? 1 : 0; },
          [](const Error&) {}, [&] { completed = true; });
  REQUIRE(eventually([&] { return completed.load(); }));
  CHECK(on_caller == 0);
}
