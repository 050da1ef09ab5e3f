#include <sluice/test.hpp>

#include <doctest/doctest.h>
#include <support/recorder.hpp>

#include <atomic>

using namespace sluice;
using support::eventually;

namespace {

/// Counts up from a thread of its own, as far as it is asked to.
class CountingThread final : public Publisher<int> {
 public:
  struct Link final : Subscription {
    void request(Demand count) override { wanted += count; }
    void cancel() override { cancelled = true; }

    std::atomic<Demand> wanted = 0;
    std::atomic<bool> cancelled = false;
  };

  void subscribe(std::shared_ptr<Subscriber<int>> subscriber) override {
    thread = std::thread([subscriber = std::move(subscriber), link = link] {
      subscriber->on_subscribe(link);
      for (int n = 0; eventually([&] { return link->wanted > n || link->cancelled; }) && !link->cancelled; ++n) {
        subscriber->on_next(n);
      }
    });
  }

  std::shared_ptr<Link> link = std::make_shared<Link>();
  std::thread thread;
};

}  // namespace

TEST_CASE("rules 1.3 and 2.7: signals stay serial while several threads request") {
  const auto recorder = std::make_shared<support::Recorder>();
  int unguarded_sum = 0;
  recorder->after_next = [&](int n) { unguarded_sum += n; };
  flux::range(1, 2000).subscribe_on(parallel()).subscribe(recorder);
  std::jthread requesters[4];
  for (std::jthread& requester : requesters) {
    requester = std::jthread([subscription = recorder->subscription()] {
      for (int i = 0; i < 500; ++i) subscription->request(1);
    });
  }
  REQUIRE(eventually([&] { return recorder->signals().ends_with(" 2000 complete"); }));
  CHECK(unguarded_sum == 2'001'000);
}

TEST_CASE("rules 3.4 and 3.5: request and cancel return while the source is busy, from any thread") {
  const auto ends = std::make_shared<std::atomic<int>>(0);
  const auto released = std::make_shared<std::atomic<bool>>(false);
  const auto recorder = std::make_shared<support::Recorder>(1);
  std::atomic<bool> busy = false;
  const auto stuck = mono::from_callable([&busy, released] {
    busy = true;
    return eventually([&] { return released->load(); }) ? 1 : 0;
  });
  stuck.do_on_cancel([ends] { ++*ends; }).subscribe_on(bounded_elastic()).subscribe(recorder);
  REQUIRE(eventually([&] { return busy.load(); }));
  recorder->subscription()->request(1);
  std::thread([&] { recorder->subscription()->cancel(); }).join();
  *released = true;
  CHECK(eventually([&] { return ends.use_count() == 1; }));
  CHECK(recorder->signals() == "subscribe");
}

TEST_CASE("rule 2.11: a Publisher's own thread hands over each element in order, under its subscriber's Context") {
  const auto counter = std::make_shared<CountingThread>();
  const auto add_offset = [](int n) { return n + Context::current().get<int>("offset"); };
  int expected = 5;
  test::StepVerifier::create(flux::from(counter).map(add_offset).take(3000).context_write(Context().put("offset", 5)))
      .then_consume_while([&](int n) { return n == expected++; })
      .verify_complete();
  counter->thread.join();
  CHECK(expected == 3005);
  CHECK(counter->link->wanted == 3000);
  CHECK(counter->link->cancelled);
}

TEST_CASE("one pipeline can be subscribed from several threads at once") {
  const auto last =
      flux::range(1, 300).flat_map([](int n) { return mono::just(std::to_string(n)); }).publish_on(parallel());
  std::atomic<int> right = 0;
  {
    std::jthread callers[4];
    for (std::jthread& caller : callers) {
      caller = std::jthread([&] {
        for (int i = 0; i < 10; ++i) right += last.block_last() == "300" ? 1 : 0;
      });
    }
  }
  CHECK(right == 40);
}
