#include <support/recorder.hpp>

#include <ranges>

#include "outcome.hpp"

using namespace sluice;
using namespace std::chrono_literals;
using support::failing_after;
using support::outcome;

TEST_CASE("views can be subscribed again, and endless ones are walked on demand") {
  const auto evens = flux::from_iterable(std::views::iota(1)).filter([](int n) { return n % 2 == 0; }).take(3);
  CHECK(outcome(evens.concat_with(evens)) == "2 4 6 2 4 6 complete");
  const auto odds = flux::from_iterable(std::views::iota(1, 6) | std::views::filter([](int n) { return n % 2 == 1; }));
  CHECK(outcome(odds.repeat(1)) == "1 3 5 1 3 5 complete");
}

TEST_CASE("flat_map_iterable keeps an element alive for a view of it") {
  const auto letters = [](const std::string& word) { return std::string_view(word).substr(38); };
  const auto words = flux::just(std::string(40, 'a'), std::string(39, 'b'));
  CHECK(outcome(words.flat_map_iterable(letters).delay_elements(1ms)) == "a a b complete");
  CHECK(outcome(words.concat_map_iterable(letters)) == "a a b complete");
  CHECK(outcome(words.next().ignore_element()) == "complete");
}

TEST_CASE("slicing and batching operators choose the right elements") {
  const Flux<int> six = flux::range(1, 6);
  const auto is_third = [](int n) { return n % 3 == 0; };
  CHECK(outcome(six.skip_last(4)) == "1 2 complete");
  CHECK(outcome(six.take_last(0)) == "complete");
  CHECK(outcome(six.skip_until(is_third)) == "3 4 5 6 complete");
  CHECK(outcome(six.buffer_until(is_third)) == "[1, 2, 3] [4, 5, 6] complete");
  CHECK(outcome(six.buffer_until(is_third, true)) == "[1, 2] [3, 4, 5] [6] complete");
  CHECK(outcome(six.buffer_while([](int n) { return n != 3; })) == "[1, 2] [4, 5, 6] complete");
  CHECK(outcome(six.buffer_until_changed([](int n) { return n / 4; })) == "[1, 2, 3] [4, 5, 6] complete");
  CHECK(outcome(six.filter_when([](int n) { return mono::just(n > 4).delay_element(1s); })) == "5 6 complete");
  CHECK(outcome(six.delay_elements(10ms).sample_first(25ms)) == "1 4 complete");
  CHECK(outcome(six.delay_elements(10ms).skip(45ms)) == "5 6 complete");
  CHECK(outcome(six.collect_multimap(is_third)) == "[(false, [1, 2, 4, 5]), (true, [3, 6])] complete");
  CHECK(outcome(flux::just(std::pair(1, 2), std::pair(1, 2)).distinct()) == "(1, 2) complete");
}

TEST_CASE("expand_deep goes depth first") {
  const auto children = [](int n) { return flux::range(2 * n, n < 4 ? 2 : 0); };
  CHECK(outcome(mono::just(1).expand_deep(children)) == "1 2 4 5 3 6 7 complete");
}

TEST_CASE("repeat does not ask its predicate once the count is used up") {
  int asked = 0;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): the increment is inside a callback
  CHECK(outcome(mono::just(1).repeat(2, [&asked] { return ++asked > 0; })) == "1 1 1 complete");
  CHECK(asked == 2);
}

TEST_CASE("delay_sequence shifts the end only if it comes while an element is waiting") {
  const auto end_time = [](Duration source_ends) {
    const Flux<int> shifted = flux::just(1).concat_with(flux::never<int>()).take(source_ends).delay_sequence(100ms);
    return outcome(shifted.count().elapsed().map([](auto stamped) { return stamped.first / 1ms; }));
  };
  CHECK(end_time(30ms) == "130 complete");
  CHECK(end_time(150ms) == "150 complete");
}

TEST_CASE("delay_sequence keeps the gaps between elements") {
  const auto gaps = flux::interval(10ms).take(3).delay_sequence(1s).elapsed();
  CHECK(outcome(gaps.map([](auto gap) { return gap.first / 1ms; })) == "1010 10 10 complete");
}

TEST_CASE("delayed errors wait for every source, and come together") {
  CHECK(outcome(flux::concat_delay_error(failing_after(1), mono::just(7))) == "1 7 error(boom)");
  CHECK(outcome(flux::merge_delay_error(failing_after(1, "a"), failing_after(2, "b"))) ==
        "1 1 2 error(2 errors: a; b)");
  CHECK(outcome(mono::when_delay_error(failing_after(0, "a"), failing_after(0, "b"))) == "error(2 errors: a; b)");
}

TEST_CASE("concat_map emits a ready inner before the error that follows its element") {
  CHECK(outcome(failing_after(2).concat_map([](int n) { return flux::just(n, -n); })) == "1 -1 2 -2 error(boom)");
}

TEST_CASE("first_with_value passes over sources that have none") {
  const Mono<int> slow = mono::just(1).delay_element(1s);
  CHECK(outcome(mono::first_with_value(mono::empty<int>(), mono::error(Error("no")), slow)) == "1 complete");
  CHECK_THROWS_AS(mono::first_with_value(mono::empty<int>(), mono::empty()).block(), NoSuchElementError);
}

TEST_CASE("combining no sources completes") {
  const std::vector<Flux<int>> none;
  CHECK(outcome(flux::concat(none)) == "complete");
  CHECK(outcome(flux::merge(none)) == "complete");
  CHECK(outcome(flux::zip(none)) == "complete");
  CHECK(outcome(flux::combine_latest(none)) == "complete");
  CHECK(outcome(mono::when(none)) == "complete");
}

TEST_CASE("a stop that comes from inside on_next waits for it to return") {
  test::VirtualTime time;
  const auto stop = sinks::one<int>();
  const auto recorder = std::make_shared<support::Recorder>(unbounded);
  recorder->after_next = [&](int) {
    CHECK(stop.try_emit_value(0) == EmitResult::ok);
    recorder->note("returned");
  };
  flux::interval(1s).map([](auto) { return 1; }).take_until_other(stop.as_mono()).subscribe(recorder);
  time.advance_by(5s);
  CHECK(recorder->signals() == "subscribe 1 returned complete");
}

TEST_CASE("timed batches stop their source while nobody wants them") {
  test::VirtualTime time;
  int produced = 0;
  const Flux<int> source = flux::range(1, 100'000).delay_elements(1ms).do_on_next([&](int) { ++produced; });
  const auto size = [](const std::vector<int>& batch) { return static_cast<int>(batch.size()); };
  source.buffer(10ms).map(size).subscribe(std::make_shared<support::Recorder>(1));
  source.buffer_timeout(20, 10ms).map(size).subscribe(std::make_shared<support::Recorder>(1));
  time.advance_by(1min);
  CHECK(produced == 256 + 20);
}

TEST_CASE("long chains of sources keep the stack flat") {
  constexpr int many = 50'000;
  const auto successor = [](int n) { return flux::range(n + 1, n < many ? 1 : 0); };
  CHECK(mono::just(1).repeat(many - 1).count().block() == many);
  CHECK(failing_after(1).retry(many - 1).on_error_complete().count().block() == many);
  CHECK(mono::just(1).repeat_when([](auto ends) { return ends; }).take(many).count().block() == many);
  CHECK(flux::concat(std::vector(many, mono::just(1))).count().block() == many);
  CHECK(flux::range(1, many).concat_map([](int) { return flux::empty<int>(); }).count().block() == 0);
  CHECK(mono::just(1).expand(successor).count().block() == many);
  CHECK(mono::just(1).expand_deep(successor).count().block() == many);
}

TEST_CASE("move-only elements pass through operators that need no copy") {
  using Box = std::unique_ptr<int>;
  const auto boxes = flux::range(1, 4).map([](int n) { return std::make_unique<int>(n); });
  const auto passed = boxes.concat_map([](Box box) { return mono::just(std::move(box)); })
                          .buffer(2)
                          .flat_map_iterable([](std::vector<Box> batch) { return batch; })
                          .zip_with(boxes, [](Box box, Box) { return box; })
                          .delay_until([](const Box&) { return mono::delay(1ms); })
                          .do_on_each([](const Signal<Box>&) {})
                          .materialize()
                          .dematerialize()
                          .sort([](const Box& a, const Box& b) { return *a > *b; })
                          .on_backpressure_latest()
                          .take_last(3)
                          .reduce([](Box first, Box) { return first; })
                          .do_on_success([](const std::optional<Box>&) {});
  CHECK(outcome(passed.map([](Box box) { return *box; })) == "3 complete");
}

TEST_CASE("a cancellation discards what is left of a container") {
  std::string dropped;
  const auto source =
      flux::from_iterable({1, 2, 3, 4}).take(2).do_on_discard([&](int n) { dropped += std::to_string(n); });
  CHECK(outcome(source) == "1 2 complete");
  CHECK(dropped == "34");
}

TEST_CASE("a bad argument is refused at once, with the caller's line") {
  const Flux<int> source = flux::range(1, 3);
  CHECK_THROWS_WITH_AS((void)source.buffer(0), doctest::Contains("buffer (operators_test.cpp:"), std::invalid_argument);
  CHECK_THROWS_AS((void)source.take_last(-1), std::invalid_argument);
  CHECK_THROWS_AS((void)source.limit_rate(0), std::invalid_argument);
  CHECK_THROWS_AS((void)source.sample(0ms), std::invalid_argument);
  CHECK_THROWS_AS((void)Retry::backoff(1, 1s).jitter(2), std::invalid_argument);
}
