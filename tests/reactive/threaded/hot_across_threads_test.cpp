#include <sluice/reactive.hpp>

#include <doctest/doctest.h>
#include <support/recorder.hpp>

#include <algorithm>
#include <atomic>
#include <thread>

using namespace sluice;
using namespace std::chrono_literals;
using support::eventually;

namespace {

/// Runs `body(0)` to `body(count - 1)` on threads of their own, and waits for them.
void on_threads(int count, const std::function<void(int)>& body) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int i = 0; i < count; ++i) threads.emplace_back(body, i);
}

std::vector<int> all_of(const Flux<int>& stream) { return *stream.collect_list().block(60s); }

}  // namespace

TEST_CASE("subscribers on several workers get every value that a sink accepts from several threads, in one order") {
  const auto many = sinks::many();
  for (const auto& sink : {many.multicast().on_backpressure_buffer<int>(8), many.replay().latest<int>(),
                           many.multicast().direct_all_or_nothing<int>()}) {
    std::vector<int> seen[3];
    std::atomic<int> producing = 2;
    on_threads(5, [&](int thread) {
      if (thread < 3) {
        seen[thread] = all_of(sink.as_flux().publish_on(parallel(), 16));
        return;
      }
      eventually([&] { return sink.current_subscriber_count() == 3; });
      for (int i = 0; i < 300; ++i) {
        while (sink.try_emit_next(thread * 1000 + i) != EmitResult::ok) std::this_thread::yield();
      }
      if (--producing == 0) sink.emit_complete();
    });
    CHECK(seen[0].size() == 600);
    CHECK(seen[0] == seen[1]);
    CHECK(seen[0] == seen[2]);
  }
}

TEST_CASE("a best-effort sink delivers what it accepted from another thread to a subscriber that asks one by one") {
  const auto sink = sinks::many().multicast().direct_best_effort<int>();
  const auto recorder = std::make_shared<support::Recorder>(1);
  recorder->after_next = [self = recorder.get()](int) { self->subscription()->request(1); };
  sink.as_flux().subscribe(recorder);
  std::string expected = "subscribe";
  for (int i = 0; i < 1000; ++i) {
    if (sink.try_emit_next(i) == EmitResult::ok) expected += " " + std::to_string(i);
  }
  sink.emit_complete();
  CHECK(expected.starts_with("subscribe 0 1 2"));
  CHECK(eventually([&] { return recorder->signals() == expected + " complete"; }));
}

TEST_CASE("threads that come and go share runs without gaps, and a cache runs once") {
  std::atomic<int> runs = 0;
  std::atomic<int> faults = 0;
  const auto shared = flux::range(0, 1'000'000'000).share();
  const auto cached = flux::defer([&] {
                        ++runs;
                        return flux::range(0, 100);
                      }).cache();
  on_threads(3, [&](int) {
    for (int round = 0; round < 20; ++round) {
      const auto some = all_of(shared.take(20));
      if (some.size() != 20 || some.back() - some.front() != 19 || all_of(cached).size() != 100) ++faults;
    }
  });
  CHECK(faults == 0);
  CHECK(runs == 1);
}

TEST_CASE("groups keep their order when they are subscribed from other workers") {
  const auto groups = flux::range(0, 4000)
                          .group_by([](int i) { return i % 4; })
                          .flat_map([](auto group) { return group.collect_list().subscribe_on(parallel()); })
                          .collect_list()
                          .block(60s);
  REQUIRE(groups->size() == 4);
  for (const auto& group : *groups) CHECK((group.size() == 1000 && std::is_sorted(group.begin(), group.end())));
}

TEST_CASE("an emitter is fed from several threads, and fails safely once its subscriber's worker is gone") {
  std::optional<FluxEmitter<int>> kept;
  const auto fed = flux::create<int>([&](FluxEmitter<int> out) {
    kept = out;
    on_threads(3, [&](int) {
      for (int i = 0; i < 500; ++i) out.next(i);
    });
  });
  on_threads(1, [&](int) { CHECK(all_of(fed.take(1500)).size() == 1500); });
  CHECK(kept->next(1) == EmitResult::fail_cancelled);
}

TEST_CASE("a blocking producer waits for demand, and is told of a cancellation") {
  const auto stopped_at = std::make_shared<std::atomic<int>>(0);
  const auto recorder = std::make_shared<support::Recorder>(2);
  flux::from_blocking<int>([stopped_at](auto emit, std::stop_token stop) {
    int next = 1;
    while (emit(next)) ++next;
    if (eventually([&] { return stop.stop_requested(); })) *stopped_at = next;
  }).subscribe(recorder);
  REQUIRE(eventually([&] { return recorder->signals() == "subscribe 1 2"; }));
  recorder->subscription()->cancel();
  CHECK(eventually([&] { return *stopped_at == 3; }));
  CHECK_THROWS_AS(flux::from_blocking<int>([](auto) { throw TimeoutError("late"); }).block_last(), TimeoutError);
}

TEST_CASE("elastic work goes to the thread that is free, and a full queue is an error") {
  const Scheduler elastic = new_bounded_elastic("test-elastic", 2, 8);
  const auto stalled = flux::from_blocking<int>([](auto emit) { emit(1); }, elastic);
  std::vector<std::shared_ptr<support::Recorder>> holders;
  const auto hold_a_thread = [&] { stalled.subscribe(holders.emplace_back(std::make_shared<support::Recorder>())); };
  hold_a_thread();
  const auto quick = [&](int) { return mono::delay(1ms).map([](auto) { return 1; }).subscribe_on(elastic); };
  CHECK(all_of(flux::range(0, 40).flat_map(quick, 8)).size() == 40);
  for (int i = 0; i < 9; ++i) hold_a_thread();
  CHECK_THROWS_AS(quick(0).block(60s), RejectedError);
  for (const auto& holder : holders) holder->subscription()->cancel();
}
