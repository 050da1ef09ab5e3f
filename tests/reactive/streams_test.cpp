// The rules of the Reactive Streams specification, version 1.0.4, that bind a C++ library. Those about threads are
// in threaded/streams_across_threads_test.cpp.
#include <sluice/test.hpp>

#include <doctest/doctest.h>
#include <support/captured_log.hpp>
#include <support/recorder.hpp>

using namespace sluice;
using namespace std::chrono_literals;
using support::Recorder;
using test::StepVerifier;

namespace {

std::shared_ptr<Recorder> record(const Flux<int>& source, Demand first_request) {
  auto recorder = std::make_shared<Recorder>(first_request);
  source.to_publisher()->subscribe(recorder);
  return recorder;
}

struct NotingSubscription final : Subscription {
  void request(Demand count) override {
    calls += "request(" + std::to_string(count) + ") ";
    if (on_request) on_request();
  }
  void cancel() override { calls += "cancel "; }

  std::string calls;
  std::function<void()> on_request;
};

/// Leaves every signal to the test, and never lets go of its subscriber.
struct ManualPublisher final : Publisher<int> {
  void subscribe(std::shared_ptr<Subscriber<int>> given) override { subscriber = std::move(given); }
  std::shared_ptr<Subscriber<int>> subscriber;
};

/// A user's Publisher behind `flux::from`, with Sluice as its Subscriber.
struct Borrowed {
  void accept() const { upstream->subscriber->on_subscribe(subscription); }

  test::VirtualTime time;
  std::shared_ptr<ManualPublisher> upstream = std::make_shared<ManualPublisher>();
  std::shared_ptr<NotingSubscription> subscription = std::make_shared<NotingSubscription>();
  std::shared_ptr<Recorder> recorder = record(flux::from(upstream), 2);
};

class Doubler final : public Processor<int, int> {
 public:
  void subscribe(std::shared_ptr<Subscriber<int>> subscriber) override {
    downstream_ = std::move(subscriber);
    downstream_->on_subscribe(upstream_);
  }
  void on_subscribe(std::shared_ptr<Subscription> subscription) override { upstream_ = std::move(subscription); }
  void on_next(int value) override { downstream_->on_next(value * 2); }
  void on_error(Error error) override { downstream_->on_error(std::move(error)); }
  void on_complete() override { downstream_->on_complete(); }

 private:
  std::shared_ptr<Subscription> upstream_;
  std::shared_ptr<Subscriber<int>> downstream_;
};

}  // namespace

TEST_CASE("rule 1.1: a Publisher signals no more elements than were requested") {
  test::VirtualTime time;
  const auto recorder = record(flux::range(1, 9), 2);
  time.advance_by(1h);
  CHECK(recorder->signals() == "subscribe 1 2");
}

TEST_CASE("rules 1.2 and 1.5: a Publisher may signal fewer, and then completes") {
  CHECK(record(flux::range(1, 2), 9)->signals() == "subscribe 1 2 complete");
}

TEST_CASE("rule 1.4: a Publisher that fails signals on_error") {
  const auto failing = flux::range(1, 3).map([](int n) { return n < 2 ? n : throw std::runtime_error("two"); });
  CHECK(record(failing, 9)->signals() == "subscribe 1 error(two)");
}

TEST_CASE("rules 1.6, 1.7, 3.6 and 3.7: after the end, request and cancel do nothing") {
  test::VirtualTime time;
  int cancellations = 0;
  const auto source = flux::range(1, 2).do_on_cancel([&] { ++cancellations; });
  const auto completed = record(source, 2);
  const auto cancelled = record(source, 1);
  for (const auto& recorder : {completed, cancelled, completed, cancelled}) {
    recorder->subscription()->cancel();
    recorder->subscription()->request(1);
    recorder->subscription()->request(-1);
    time.advance_by(1s);
  }
  CHECK(completed->signals() == "subscribe 1 2 complete");
  CHECK(cancelled->signals() == "subscribe 1");
  CHECK(cancellations == 1);
}

TEST_CASE("rules 1.8, 3.5 and 3.12: cancel stops the signals, even from inside on_next") {
  const auto recorder = std::make_shared<Recorder>(unbounded);
  recorder->after_next = [self = recorder.get()](int) { self->subscription()->cancel(); };
  flux::range(1, 9).subscribe(recorder);
  CHECK(recorder->signals() == "subscribe 1");
}

TEST_CASE("rule 1.9: on_subscribe comes first, and a null Subscriber is refused") {
  CHECK(record(flux::error(Error("no")), 0)->signals() == "subscribe error(no)");
  CHECK_THROWS_AS(flux::range(1, 2).to_publisher()->subscribe(nullptr), std::invalid_argument);
  CHECK_THROWS_AS((void)flux::from(std::shared_ptr<ManualPublisher>()), std::invalid_argument);
}

TEST_CASE("rules 1.10 and 1.11: each Subscriber gets the stream at its own pace") {
  test::VirtualTime time;
  const auto source = flux::range(1, 3);
  const auto slow = record(source, 1);
  CHECK(record(source, 3)->signals() == "subscribe 1 2 3 complete");
  CHECK(slow->signals() == "subscribe 1");
}

TEST_CASE_FIXTURE(Borrowed, "rules 2.1 and 2.6: a Subscriber signals its demand, and cancels when it has had enough") {
  accept();
  recorder->subscription()->cancel();
  CHECK(subscription->calls == "request(2) cancel ");
}

TEST_CASE_FIXTURE(Borrowed,
                  "rules 2.3, 2.4 and 2.9: a Subscriber leaves its Subscription alone once it has completed") {
  accept();
  upstream->subscriber->on_complete();
  recorder->subscription()->request(1);
  recorder->subscription()->cancel();
  CHECK(recorder->signals() == "subscribe complete");
  CHECK(subscription->calls == "request(2) ");
  CHECK(subscription.use_count() == 1);
}

TEST_CASE_FIXTURE(Borrowed, "rule 2.5: a second Subscription is cancelled") {
  accept();
  const auto second = std::make_shared<NotingSubscription>();
  upstream->subscriber->on_subscribe(second);
  CHECK(second->calls == "cancel ");
  CHECK(subscription->calls == "request(2) ");
}

TEST_CASE_FIXTURE(Borrowed, "rule 2.8: elements may still come after cancel") {
  accept();
  recorder->subscription()->cancel();
  time.advance_by(0s);
  upstream->subscriber->on_next(1);
  CHECK(recorder->signals() == "subscribe");
}

TEST_CASE("rules 2.9 and 2.10: the end may come with no request") {
  const auto upstream = std::make_shared<ManualPublisher>();
  const auto script = [&] {
    return StepVerifier::create(flux::from(upstream), 0).then([&] {
      upstream->subscriber->on_subscribe(std::make_shared<NotingSubscription>());
    });
  };
  CHECK_NOTHROW(script().then([&] { upstream->subscriber->on_complete(); }).verify_complete());
  CHECK_NOTHROW(script().then([&] { upstream->subscriber->on_error(Error("no")); }).verify_error("no"));
}

TEST_CASE_FIXTURE(Borrowed, "rule 2.13: a null Subscription is refused") {
  CHECK_THROWS_AS(upstream->subscriber->on_subscribe(nullptr), std::invalid_argument);
}

TEST_CASE("rule 2.13: a Subscriber that throws is cancelled, and told why") {
  bool cancelled = false;
  const auto recorder = std::make_shared<Recorder>(9);
  recorder->after_next = [](int) { throw std::runtime_error("full"); };
  flux::range(1, 9).do_on_cancel([&] { cancelled = true; }).subscribe(recorder);
  CHECK(recorder->signals() == "subscribe 1 error(full)");
  CHECK(cancelled);
}

TEST_CASE("rules 3.2 and 3.3: request from inside on_next does not recurse") {
  const auto recorder = std::make_shared<Recorder>(1);
  recorder->after_next = [self = recorder.get()](int) {
    self->subscription()->request(1);
    self->note("returned");
  };
  flux::range(1, 2).subscribe(recorder);
  CHECK(recorder->signals() == "subscribe 1 returned 2 returned complete");
}

TEST_CASE("rules 3.8, 3.10 and 3.11: requests add up, and may be answered before they return") {
  test::VirtualTime time;
  const auto timed = record(flux::range(1, 9).delay_elements(1s), 1);
  timed->subscription()->request(2);
  time.advance_by(1h);
  CHECK(timed->signals() == "subscribe 1 2 3");
  const auto ready = record(flux::range(1, 2), 0);
  ready->subscription()->request(2);
  CHECK(ready->signals() == "subscribe 1 2 complete");
}

TEST_CASE("rules 3.9 and 1.3: a request below one is an error, which waits for on_next to return") {
  for (const Demand count : {0, -1}) {
    const auto recorder = std::make_shared<Recorder>(2);
    recorder->after_next = [self = recorder.get(), count](int) {
      self->subscription()->request(count);
      self->note("returned");
    };
    flux::range(1, 9).subscribe(recorder);
    CHECK(recorder->signals() ==
          "subscribe 1 returned error(request(" + std::to_string(count) + "): the count must be at least 1)");
  }
}

TEST_CASE("rule 3.13: cancel lets go of the Subscriber, though it holds its Subscription") {
  test::VirtualTime time;
  const auto recorder = record(flux::never<int>(), 1);
  CHECK(recorder.use_count() == 2);
  recorder->subscription()->cancel();
  time.advance_by(0s);
  CHECK(recorder.use_count() == 1);
}

TEST_CASE("rules 3.15 and 3.16: cancel and request return normally when a callback throws") {
  test::VirtualTime time;
  const support::CapturedLog log;
  const auto source = flux::range(1, 2).map([](int) -> int { throw Error("in map"); });
  CHECK_NOTHROW(record(source, 0)->subscription()->request(1));
  CHECK_NOTHROW(record(source.do_on_cancel([] { throw Error("in cancel"); }), 0)->subscription()->cancel());
  CHECK(log.text() == "unhandled error: in cancel\n");
}

TEST_CASE("rule 3.17: demand past the largest count is unbounded") {
  test::VirtualTime time;
  const auto recorder = record(flux::range(1, 3).delay_elements(1s), unbounded - 1);
  recorder->subscription()->request(unbounded - 1);
  recorder->subscription()->request(unbounded);
  time.advance_by(1h);
  CHECK(recorder->signals() == "subscribe 1 2 3 complete");
}

TEST_CASE("rules 4.1 and 4.2: a user's Processor passes demand, elements and errors") {
  test::VirtualTime time;
  const auto doubler = std::make_shared<Doubler>();
  flux::range(1, 3).map([](int n) { return n < 3 ? n : throw Error("three"); }).subscribe(doubler);
  StepVerifier::create(flux::from(doubler), 1)
      .expect_next(2)
      .expect_no_event(1s)
      .then_request(9)
      .expect_next(4)
      .verify_error("three");
}

TEST_CASE_FIXTURE(Borrowed, "a Publisher that ignores demand is cancelled before its request returns") {
  subscription->on_request = [this] {
    for (int n = 1; n < 99 && !subscription->calls.ends_with("cancel "); ++n) upstream->subscriber->on_next(n);
    recorder->note(subscription->calls);
  };
  recorder->subscription()->cancel();
  recorder = record(flux::from(upstream), 0);
  accept();
  recorder->subscription()->request(1);
  CHECK(recorder->signals() ==
        "subscribe request(1) cancel  1 error(a Publisher emitted more elements than were requested)");
}

TEST_CASE("a Publisher that keeps its Subscriber is still freed") {
  auto upstream = std::make_shared<ManualPublisher>();
  const std::weak_ptr<ManualPublisher> watch = upstream;
  StepVerifier::create(flux::from(std::move(upstream))).then_await().then_cancel().verify();
  CHECK(watch.expired());
}

TEST_CASE("a Subscription that arrives after block has given up is cancelled") {
  const auto upstream = std::make_shared<ManualPublisher>();
  CHECK_THROWS_AS(flux::from(upstream).block_last(1ms), TimeoutError);
  const auto late = std::make_shared<NotingSubscription>();
  upstream->subscriber->on_subscribe(late);
  CHECK(late->calls == "cancel ");
}
