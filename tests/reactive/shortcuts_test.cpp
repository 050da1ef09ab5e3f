// Steps after a ready value, and flat_map's inners that are all at hand, skip the ordinary subscription.
#include <sluice/test.hpp>

#include <thread>

#include "outcome.hpp"

using namespace sluice;
using namespace std::chrono_literals;
using support::outcome;
using test::StepVerifier;

TEST_CASE("steps after a ready value run at each subscription's first request, and not before") {
  int calls = 0;
  const Mono<int> counted = mono::just(10).map([&calls](int base) { return base + ++calls; });
  StepVerifier::with_virtual_time(counted, 0).expect_no_event(1s).then_cancel().verify();
  CHECK(calls == 0);
  CHECK(outcome(counted.repeat(1)) == "11 12 complete");
  CHECK(counted.block() == 13);
}

TEST_CASE("a step after a ready value that throws fails the Mono, and the later steps do not run") {
  int calls = 0;
  const Mono<int> failing =
      mono::just(1).map([](int) -> int { throw std::runtime_error("boom"); }).map([&calls](int) { return ++calls; });
  CHECK(outcome(failing) == "error(boom)");
  CHECK_THROWS_WITH_AS(failing.block(), "boom", std::runtime_error);
  CHECK(calls == 0);
}

TEST_CASE("steps after a ready value go on after an inner of any kind") {
  const auto through = [](const Mono<int>& inner) {
    return mono::just(1).flat_map([&inner](int) { return inner; }).map([](int n) { return n + 1; }).default_if_empty(0);
  };
  const Mono<int> later = mono::just(5).delay_element(1ms);
  CHECK(outcome(through(later).repeat(1)) == "6 6 complete");
  CHECK(through(later).block() == 6);
  CHECK(outcome(through(mono::empty())) == "0 complete");
  CHECK(outcome(through(mono::error(Error("boom")))) == "error(boom)");
}

TEST_CASE("a publish_on inside a flat_map does not move the steps after it") {
  const auto thread_after = [](const Mono<int>& source) {
    return source.flat_map([](int n) { return mono::just(n).publish_on(parallel()); })
        .map([](int) { return std::this_thread::get_id(); })
        .block();
  };
  CHECK((thread_after(mono::just(1)) == std::this_thread::get_id()));
  CHECK((thread_after(mono::from_callable([] { return 1; })) == std::this_thread::get_id()));
}

TEST_CASE("block stamps a ready value with the real time, under virtual time too") {
  const auto before = std::chrono::system_clock::now() - 1h;
  const auto stamped = mono::just(1).timestamp().map([before](auto pair) { return pair.first > before; });
  CHECK(stamped.block() == true);
  const test::VirtualTime time;
  CHECK(stamped.block() == true);
}

TEST_CASE("flat_map keeps to the demand when its inners are at hand") {
  const Flux<int> pairs = flux::range(1, 3).flat_map([](int n) { return flux::range(n * 10, 2); });
  StepVerifier::with_virtual_time(pairs, 3)
      .expect_next(10, 11, 20)
      .expect_no_event(1s)
      .then_request(3)
      .expect_next(21, 30, 31)
      .verify_complete();
}

TEST_CASE("a cancellation part way through an inner that is at hand discards the rest of it") {
  std::vector<int> discarded;
  const Flux<int> cut = flux::just(1, 2)
                            .flat_map([](int) { return flux::from_iterable(std::vector{1, 2, 3, 4}); })
                            .take_until([](int n) { return n == 2; })
                            .do_on_discard([&discarded](int n) { discarded.push_back(n); });
  CHECK(outcome(cut) == "1 2 complete");
  CHECK(discarded == std::vector{3, 4});
}

TEST_CASE("an inner that something else still holds is not moved from") {
  const std::string word(40, 'w');
  const Flux<std::string> words = flux::from_iterable(std::vector{word, word});
  const auto all = flux::range(1, 2).flat_map([&words](int) { return Flux<std::string>(words); }).collect_list();
  CHECK((all.block() == std::vector<std::string>(4, word)));

  const Mono<std::string> one = mono::just(word);
  const auto echoed =
      mono::just(1).flat_map([&one](int) { return Mono<std::string>(one); }).map([](std::string text) { return text; });
  CHECK((echoed.repeat(1).collect_list().block() == std::vector<std::string>(2, word)));
}
