#include <support/captured_log.hpp>

#include <set>

#include "outcome.hpp"

using namespace sluice;
using namespace std::chrono_literals;
using support::failing_after;
using support::outcome;

namespace {

/// The time before each retry.
std::vector<Duration> waits_under(const Retry& policy) {
  std::vector<Duration> waits;
  test::VirtualTime time;
  failing_after(1).retry_when(policy).on_error_complete().elapsed().skip(1).subscribe(
      [&](auto attempt) { waits.push_back(attempt.first); });
  time.advance_by(1000h);
  return waits;
}

/// Runs `body` in a transaction, and says which clean-up then ran to its end.
std::string transaction_ending(const Flux<int>& body, Duration patience) {
  std::string ending;
  const auto step = [&ending](const char* name) {
    return [&ending, name](int) { return mono::delay(1s).do_on_next([&ending, name](auto) { ending += name; }); };
  };
  const auto use = [&body](int) { return body; };
  outcome(flux::using_when(mono::just(1), use, step("commit"), step("rollback"), step("cancel")).take(patience));
  return ending;
}

std::string described_failure(const Flux<int>& pipeline) {
  return *pipeline.then_return("")
              .on_error_resume([](const Error& error) { return mono::just(error.describe()); })
              .block();
}

}  // namespace

TEST_CASE("a retry's callbacks run before and after its wait") {
  test::VirtualTime time;
  std::string calls;
  const Retry policy = Retry::fixed_delay(1, 1s)
                           .do_before_retry([&](const RetrySignal&) { calls += "before "; })
                           .do_after_retry([&](const RetrySignal&) { calls += "after"; });
  failing_after(0).retry_when(policy).on_error_complete().subscribe();
  time.advance_by(999ms);
  CHECK(calls == "before ");
  time.advance_by(1ms);
  CHECK(calls == "before after");
}

TEST_CASE("jitter varies the back-off within its bounds, however many retries there are") {
  const std::vector<Duration> waits = waits_under(Retry::backoff(2000, 100ms).max_backoff(1s));
  REQUIRE(waits.size() == 2000);
  CHECK((waits.front() >= 100ms && waits.front() <= 150ms));
  const std::set<Duration> late(waits.begin() + 4, waits.end());
  CHECK(late.size() > 100);
  CHECK(*late.begin() >= 500ms);
  CHECK(*late.rbegin() <= 1s);
}

TEST_CASE("an element resets the count of transient errors") {
  CHECK(outcome(failing_after(1).retry_when(Retry::max(1))) == "1 1 error(gave up after 1 retry: boom)");
  CHECK(outcome(failing_after(1).retry_when(Retry::indefinitely()).take(4)) == "1 1 1 1 complete");
  CHECK(outcome(failing_after(1).retry_when(Retry::max_in_a_row(1)).take(4)) == "1 1 1 1 complete");
}

TEST_CASE("a companion decides when to subscribe again") {
  const auto twice = [](Flux<RetrySignal> failures) {
    return failures.concat_map([](const RetrySignal& signal) {
      return signal.total_retries < 2 ? mono::delay(1s) : mono::error(signal.failure);
    });
  };
  CHECK(outcome(failing_after(1).retry_when(twice)) == "1 1 1 error(boom)");
  int polls = 0;
  const auto poll = mono::from_callable([&] { return ++polls == 3 ? std::optional(polls) : std::nullopt; });
  CHECK(outcome(poll.repeat_when_empty([](auto attempts) { return attempts.delay_elements(1s); })) == "3 complete");
}

TEST_CASE("errors are matched by type and by predicate") {
  const Flux<int> late = flux::error(TimeoutError("late"));
  const auto rename = [](const auto& error) { return std::logic_error(std::string("was ") + error.what()); };
  CHECK(outcome(late.on_error_map<TimeoutError>(rename)) == "error(was late)");
  CHECK(outcome(late.on_error_map<OverflowError>(rename)) == "error(late)");
  CHECK(outcome(late.on_error_complete<std::runtime_error>()) == "complete");
  CHECK(outcome(late.on_error_complete([](const Error&) { return false; })) == "error(late)");
  CHECK(outcome(late.retry_when(Retry::max(1).filter<OverflowError>())) == "error(late)");
}

TEST_CASE("using_when runs one clean-up to its end, even if the subscriber leaves meanwhile") {
  CHECK(transaction_ending(flux::just(1), 1min) == "commit");
  CHECK(transaction_ending(failing_after(1), 1min) == "rollback");
  CHECK(transaction_ending(flux::never<int>(), 1min) == "cancel");
  CHECK(transaction_ending(flux::just(1), 500ms) == "commit");
}

TEST_CASE("a Mono's element is lost if its clean-up fails") {
  const auto use = [](int n) { return mono::just(n); };
  CHECK(outcome(mono::using_when(mono::just(1), use, [](int) { return mono::error(Error("no commit")); })) ==
        "error(no commit)");
}

TEST_CASE("a checkpoint adds the lines that an error passed, and keeps its type and message") {
  const auto line = [start = __LINE__](int below) {
    return " (recovering_test.cpp:" + std::to_string(start + below) + ")";
  };
  const Flux<int> before = flux::range(1, 3).skip(1);
  const Flux<int> failing = before.map([](int) -> int { throw TimeoutError("late"); });
  const Flux<int> marked = failing.take(2).checkpoint("orders");
  const std::string text = described_failure(marked);
  CHECK(text == "late [through map" + line(4) + " > take" + line(5) + " > checkpoint \"orders\"" + line(5) + "]");
  CHECK(described_failure(failing) == "late");
  CHECK_THROWS_WITH_AS(marked.subscribe_on(parallel()).block_last(), "late", TimeoutError);
}

TEST_CASE("the debug switch gives every error a trail, which shows in the log") {
  const Flux<int> pipeline = flux::just(1).flat_map([](int) { return mono::error<int>(Error("boom")); }).skip(1);
  const support::CapturedLog log;
  hooks::on_operator_debug();
  pipeline.subscribe();
  hooks::reset_on_operator_debug();
  CHECK(log.contains("boom [through error (recovering_test.cpp:"));
  CHECK(log.contains(") > flat_map (recovering_test.cpp:"));
  CHECK(log.contains(") > skip (recovering_test.cpp:"));
  CHECK(described_failure(pipeline) == "boom");
}
