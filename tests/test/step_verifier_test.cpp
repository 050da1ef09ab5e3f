#include <sluice/test.hpp>

#include <doctest/doctest.h>

#include <map>
#include <unordered_map>

using namespace sluice;
using namespace std::chrono_literals;
using test::StepVerifier;

namespace {

/// The failure's message without its file and line.
std::string failure_of(const detail::Function<void()>& verification) {
  try {
    verification();
  } catch (const test::AssertionError& failure) {
    const std::string text = failure.what();
    return text.substr(text.find(": ") + 2);
  }
  return "passed";
}

std::string mismatch(const char* step, const char* expected, const char* actual) {
  return std::string("step ") + step + " failed:\n  expected: " + expected + "\n  actual:   " + actual;
}

test::Steps<int> one_to_three(Demand initial = unbounded) { return StepVerifier::create(flux::range(1, 3), initial); }
test::Steps<int> timing_out() { return StepVerifier::create(mono::error<int>(TimeoutError("late"))); }
test::Steps<std::int64_t> hourly() { return StepVerifier::with_virtual_time(flux::interval(1h)); }

struct Pupil {
  int id;
  std::string name;
  std::optional<double> grade;
};

struct Parcel {
  std::unique_ptr<int> contents;
  char label;
};

}  // namespace

#define FAILURE_OF(...) failure_of([] { __VA_ARGS__; })

TEST_CASE("StepVerifier passes a script that matches") {
  CHECK_NOTHROW(one_to_three().expect_next(1, 2, 3).verify_complete());
  CHECK_NOTHROW(one_to_three().expect_next_count(0).expect_next_count(2).expect_next(3).expect_complete().verify());
  CHECK_NOTHROW(one_to_three().expect_next_sequence(std::vector{1, 2, 3}).verify_complete());
  CHECK_NOTHROW(one_to_three().then_consume_while([](int n) { return n < 3; }).expect_next(3).verify_complete());
  CHECK_NOTHROW(one_to_three().then_consume_while([](int) { return true; }).verify_complete());
  CHECK_NOTHROW(StepVerifier::create(flux::just("a", "b")).expect_next("a", "b").verify_complete());
  CHECK_NOTHROW(StepVerifier::create(mono::empty<void>()).verify_complete());
  CHECK_NOTHROW(StepVerifier::create(flux::range(0, 100'000)).expect_next_count(100'000).verify_complete());
}

TEST_CASE("StepVerifier shows the step, and the expected and actual signals") {
  CHECK(FAILURE_OF(one_to_three().expect_next(1, 5, 3).verify_complete()) ==
        mismatch("2 (expect_next)", "on_next(5)", "on_next(2)"));
  CHECK(FAILURE_OF(one_to_three().expect_next(1).verify_complete()) ==
        mismatch("2 (expect_complete)", "on_complete()", "on_next(2)"));
  CHECK(FAILURE_OF(one_to_three().expect_next_count(5).verify_complete()) ==
        mismatch("1 (expect_next_count)", "element 4 of 5", "on_complete()"));
  CHECK(FAILURE_OF(one_to_three().expect_next_matches([](int n) { return n > 1; }).then_cancel().verify()) ==
        mismatch("1 (expect_next_matches)", "an element that matches", "on_next(1)"));
  CHECK(FAILURE_OF(timing_out().verify_complete()) ==
        mismatch("1 (expect_complete)", "on_complete()", "on_error(sluice::TimeoutError: late)"));
  CHECK(FAILURE_OF(StepVerifier::create(mono::just("1 ")).expect_next("1").verify_complete()) ==
        mismatch("1 (expect_next)", R"(on_next("1"))", R"(on_next("1 "))"));
}

TEST_CASE("a failure names the line of the step that failed") {
  const auto script = one_to_three().expect_next(1);
  const std::string line = std::string(__FILE__) + ":" + std::to_string(__LINE__ + 1) + ": step 3";
  script.expect_next(2, 4);
  try {
    script.verify_complete();
    FAIL("it passed");
  } catch (const test::AssertionError& failure) {
    CHECK(std::string(failure.what()).substr(0, line.size()) == line);
  }
}

TEST_CASE("StepVerifier matches errors by type, base, message and predicate") {
  CHECK_NOTHROW(timing_out().verify_error());
  CHECK_NOTHROW(timing_out().verify_error<std::runtime_error>());
  CHECK_NOTHROW(timing_out().verify_error("late"));
  CHECK_NOTHROW(timing_out().expect_error<TimeoutError>("late").verify());
  CHECK_NOTHROW(timing_out().expect_error_matches([](const Error& e) { return e.is<TimeoutError>(); }).verify());
  CHECK(FAILURE_OF(timing_out().verify_error<OverflowError>()) ==
        mismatch("1 (expect_error)", "on_error(sluice::OverflowError)", "on_error(sluice::TimeoutError: late)"));
  CHECK(FAILURE_OF(timing_out().verify_error("lat")) ==
        mismatch("1 (expect_error)", "on_error(any error: lat)", "on_error(sluice::TimeoutError: late)"));
  CHECK(FAILURE_OF(one_to_three().expect_next_count(3).verify_error()) ==
        mismatch("2 (expect_error)", "on_error(any error)", "on_complete()"));
}

TEST_CASE("an exception from a script's callback fails its step, and a runner's own passes through") {
  CHECK(FAILURE_OF(one_to_three().assert_next([](int) { throw std::runtime_error("odd"); }).verify_complete()) ==
        R"(step 1 (assert_next) failed: its callback threw "odd" on on_next(1))");
  CHECK(FAILURE_OF(one_to_three().then([] { throw std::runtime_error("no"); }).verify_complete()) ==
        R"(step 1 (then) failed: its callback threw "no")");
  struct AbortTest {};
  CHECK_THROWS_AS(one_to_three().assert_next([](int) { throw AbortTest(); }).verify_complete(), AbortTest);
}

TEST_CASE("StepVerifier requests only what the script says") {
  int produced = 0;
  StepVerifier::create(flux::range(1, 3).do_on_next([&](int) { ++produced; }), 0)
      .then([&] { CHECK(produced == 0); })
      .then_request(2)
      .expect_next(1, 2)
      .then([&] { CHECK(produced == 2); })
      .then_request(1)
      .expect_next(3)
      .verify_complete();
  CHECK(FAILURE_OF(one_to_three(1).expect_next(1, 2).then_cancel().verify(20ms)) ==
        "step 2 (expect_next) failed: timed out after 20 ms waiting for on_next(2); "
        "nothing is requested, so then_request may be missing");
}

TEST_CASE("then_cancel stops a source that never yields, at that element") {
  int produced = 0;
  bool cancelled = false;
  const auto source = flux::range(1, 9).do_on_next([&](int) { ++produced; }).do_on_cancel([&] { cancelled = true; });
  StepVerifier::create(source).expect_next(1, 2).then_cancel().verify();
  CHECK(produced == 2);
  CHECK(cancelled);
}

TEST_CASE("then_cancel does not hide an error that came before it") {
  CHECK(FAILURE_OF(timing_out().then_await().then_cancel().verify()) ==
        mismatch("2 (then_cancel)", "no error", "on_error(sluice::TimeoutError: late)"));
}

TEST_CASE("virtual time jumps to each timer when the script does not move it") {
  CHECK(hourly().expect_next(0, 1, 2).then_cancel().verify() == 3h);
  CHECK(StepVerifier::with_virtual_time([] { return mono::delay(48h).subscribe_on(parallel()); })
            .expect_next(0)
            .verify_complete() == 48h);
}

TEST_CASE("then_await and expect_no_event move virtual time exactly") {
  CHECK(hourly().expect_no_event(1h).expect_next(0).then_await(150min).expect_next(1, 2).verify_timeout(29min) ==
        239min);
  CHECK(FAILURE_OF(hourly().expect_no_event(1h + 1ns).then_cancel().verify()) ==
        mismatch("1 (expect_no_event)", "no signal for 3600000000001 ns", "on_next(0) after 1 h"));
  CHECK(FAILURE_OF(hourly().then_await(2h).expect_next(0).expect_no_event(1s).then_cancel().verify()) ==
        mismatch("3 (expect_no_event)", "no signal for 1 s", "on_next(1) after 0 s"));
  CHECK(FAILURE_OF(hourly().verify_timeout(2h)) ==
        mismatch("1 (expect_timeout)", "no signal for 2 h", "on_next(0) after 1 h"));
}

TEST_CASE("an element that is later than the script's then_await is a failure") {
  CHECK(FAILURE_OF(hourly().then_await(59min).expect_next(0).then_cancel().verify(1s)) ==
        "step 2 (expect_next) failed: timed out after 1 s waiting for on_next(0); "
        "the next timer is 1 min away, so then_await may be missing");
}

TEST_CASE("StepVerifier shares the thread's VirtualTime") {
  test::VirtualTime time;
  time.advance_by(1h);
  CHECK(StepVerifier::create(mono::delay(1h)).expect_next(0).verify_complete() == 1h);
  CHECK(time.elapsed() == 2h);
}

TEST_CASE("a pipeline with no end times out, in real and in virtual time") {
  CHECK(FAILURE_OF(StepVerifier::create(mono::never<int>()).expect_complete().verify(20ms)) ==
        "step 1 (expect_complete) failed: timed out after 20 ms waiting for on_complete()");
  CHECK(FAILURE_OF(hourly().expect_next_count(unbounded).then_cancel().verify(20ms)).find("timed out") !=
        std::string::npos);
  CHECK(FAILURE_OF(StepVerifier::with_virtual_time(flux::range(std::int64_t{0}, unbounded))
                       .then_await(1s)
                       .then_cancel()
                       .verify(20ms)) ==
        "step 1 (then_await) failed: timed out after 20 ms: the pipeline never rests, so the pause cannot end");
}

TEST_CASE("the default time-out is finite and can be changed") {
  CHECK(StepVerifier::default_timeout() == 10s);
  StepVerifier::set_default_timeout(5ms);
  const std::string failure = FAILURE_OF(StepVerifier::with_virtual_time(mono::never<int>()).verify_complete());
  StepVerifier::set_default_timeout(10s);
  CHECK(failure == "step 1 (expect_complete) failed: timed out after 5 ms waiting for on_complete()");
}

TEST_CASE("StepVerifier follows real timers and other threads") {
  const auto delayed = mono::delay(20ms).subscribe_on(bounded_elastic());
  CHECK(StepVerifier::create(delayed).expect_no_event(20ms).expect_next(0).verify_complete() >= 20ms);
  CHECK(StepVerifier::create(mono::never<int>()).expect_timeout(20ms).verify(1ms) >= 20ms);
  CHECK(FAILURE_OF(StepVerifier::create(mono::delay(1ms)).verify_timeout(1h)).starts_with("step 1 (expect_timeout)"));
}

TEST_CASE("a script that is never verified, has no end, or goes on after it, fails") {
  CHECK(FAILURE_OF(one_to_three().expect_next(9).expect_complete()) ==
        "this StepVerifier checked nothing: end it with verify() or verify_complete()");
  CHECK(FAILURE_OF(one_to_three().expect_next(1).verify()) ==
        "the script has no end: add expect_complete, expect_error or then_cancel");
  CHECK(FAILURE_OF(one_to_three().then_cancel().verify_complete()) ==
        "expect_complete comes after then_cancel, which ends the script");
  CHECK(FAILURE_OF(one_to_three().then_request(0).verify_complete()) == "then_request needs a count of at least 1");
}

TEST_CASE("plain structs compare and print with no operators") {
  CHECK_NOTHROW(StepVerifier::create(mono::just(Pupil{1, "Ada"})).expect_next({1, "Ada"}).verify_complete());
  CHECK(FAILURE_OF(StepVerifier::create(mono::just(Pupil{1, "Ada", 2})).expect_next({1, "Eve", 2}).verify_complete()) ==
        mismatch("1 (expect_next)", R"(on_next({"id":1,"name":"Eve","grade":2}))",
                 R"(on_next({"id":1,"name":"Ada","grade":2}))"));
  CHECK(test::show(std::pair(1, Pupil{2, "Bo", 1.5})) == R"((1, {"id":2,"name":"Bo","grade":1.5}))");
  CHECK(test::show(Parcel{std::make_unique<int>(4), 'x'}) == "(4, x)");
}

TEST_CASE("values compare through containers, tuples and owning pointers") {
  using Pupils = std::vector<Pupil>;
  using ByName = std::unordered_map<std::string, Pupil>;
  CHECK(test::same(Pupils{{1, "a"}}, Pupils{{1, "a"}}));
  CHECK_FALSE(test::same(Pupils{{1, "a"}}, Pupils{{1, "a"}, {2, "b"}}));
  CHECK_FALSE(test::same(Pupils{{1, "a"}}, Pupils{{1, "a", 0.0}}));
  CHECK(test::same(ByName{{"a", {1}}, {"b", {2}}}, ByName{{"b", {2}}, {"a", {1}}}));
  CHECK_FALSE(test::same(ByName{{"a", {1}}}, ByName{{"a", {2}}}));
  CHECK_FALSE(test::same(std::map<int, Pupil>{{1, {1}}}, std::map<int, Pupil>{{2, {1}}}));
  CHECK(test::same(Parcel{std::make_unique<int>(4)}, Parcel{std::make_unique<int>(4)}));
  CHECK_FALSE(test::same(Parcel{std::make_unique<int>(4)}, Parcel{}));
  CHECK_NOTHROW(StepVerifier::create(mono::just(std::make_unique<int>(4)))
                    .expect_next(std::make_unique<int>(4))
                    .verify_complete());
}
