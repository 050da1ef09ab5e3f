#include <sluice/reactive.hpp>
#include <sluice/test/virtual_time.hpp>

#include <doctest/doctest.h>
#include <support/recorder.hpp>

using namespace sluice;
using namespace std::chrono_literals;

namespace {

std::shared_ptr<support::Recorder> listen_to(const Flux<int>& stream, Demand demand = unbounded) {
  auto recorder = std::make_shared<support::Recorder>(demand);
  stream.subscribe(recorder);
  return recorder;
}

bool heard(const std::shared_ptr<support::Recorder>& recorder, const char* part) {
  return recorder->signals().contains(part);
}

/// Each window's elements as the digits of one number.
Flux<int> as_digits(const Flux<Flux<int>>& windows, Demand concurrency = 256) {
  const auto join = [](const std::vector<int>& digits) {
    int number = 0;
    for (const int digit : digits) number = number * 10 + digit;
    return number;
  };
  return windows.flat_map([join](Flux<int> window) { return window.collect_list().map(join); }, concurrency);
}

}  // namespace

TEST_CASE("an emitter hears of requests and of a cancellation, and then refuses values") {
  const test::VirtualTime time;
  std::string events;
  std::optional<FluxEmitter<int>> kept;
  const auto recorder = listen_to(flux::create<int>([&](FluxEmitter<int> out) {
                                    out.on_request([&](Demand count) { events += std::to_string(count) + " "; });
                                    out.on_dispose([&] { events += "dispose"; });
                                    out.on_cancel([&] { events += "cancel "; });
                                    kept = out;
                                  }),
                                  2);
  CHECK(kept->next(1) == EmitResult::ok);
  recorder->subscription()->request(3);
  CHECK(kept->requested() == 4);
  recorder->subscription()->cancel();
  CHECK(events == "2 3 cancel dispose");
  CHECK(kept->next(2) == EmitResult::fail_cancelled);
}

TEST_CASE("create's buffer is bounded, but a long burst that is in demand passes through it") {
  const test::VirtualTime time;
  int accepted = 0;
  const auto burst = [&](FluxEmitter<int> out) {
    for (accepted = 0; accepted < 70'000 && out.next(0) == EmitResult::ok;) ++accepted;
    out.complete();
  };
  listen_to(flux::create<int>(burst), 0);
  CHECK(accepted == 65'536);
  flux::create<int>(burst, OverflowStrategy::buffer(1)).subscribe();
  CHECK(accepted == 70'000);
}

TEST_CASE("a dropped emitter or a failed callback is an error") {
  CHECK_THROWS_AS(mono::create<int>([](auto) {}).block(), IllegalStateError);
  const auto refused = [](auto done) { done(std::make_error_code(std::errc::io_error), 0); };
  CHECK_THROWS_AS(mono::from_callback<int>(refused).block(), std::system_error);
}

TEST_CASE("a multicast sink keeps values for the subscriber after its last") {
  const test::VirtualTime time;
  const auto sink = sinks::many().multicast().on_backpressure_buffer<int>(2);
  const auto first = listen_to(sink.as_flux().take(1));
  for (int i = 1; i <= 3; ++i) CHECK(sink.try_emit_next(i) == EmitResult::ok);
  CHECK(sink.try_emit_next(4) == EmitResult::fail_zero_subscriber);
  CHECK(first->signals() == "subscribe 1 complete");
  CHECK(listen_to(sink.as_flux())->signals() == "subscribe 2 3");
}

TEST_CASE("an all-or-nothing sink refuses values until its starved subscriber leaves") {
  const test::VirtualTime time;
  const auto sink = sinks::many().multicast().direct_all_or_nothing<int>();
  const auto eager = listen_to(sink.as_flux());
  const auto slow = listen_to(sink.as_flux(), 1);
  CHECK(sink.try_emit_next(1) == EmitResult::ok);
  CHECK(sink.try_emit_next(2) == EmitResult::fail_overflow);
  slow->subscription()->cancel();
  CHECK(sink.try_emit_next(3) == EmitResult::ok);
  CHECK(eager->signals() == "subscribe 1 3");
}

TEST_CASE("a unicast sink leaves a refused value with its caller") {
  const auto sink = sinks::many().unicast().on_backpressure_error<std::unique_ptr<int>>();
  auto value = std::make_unique<int>(1);
  const auto& kept = value;
  CHECK(sink.try_emit_next(std::move(value)) == EmitResult::fail_zero_subscriber);
  CHECK(kept != nullptr);
}

TEST_CASE("disposing of a connection fails its subscribers, and the next connection starts afresh") {
  test::VirtualTime time;
  const auto published = flux::range(1, 9).delay_elements(10ms).publish();
  const auto first = listen_to(published);
  const Disposable connection = published.connect();
  time.advance_by(15ms);
  connection.dispose();
  const auto second = listen_to(published);
  published.connect();
  time.advance_by(25ms);
  CHECK(heard(first, "disconnected"));
  CHECK(second->signals() == "subscribe 1 2");
}

TEST_CASE("a cached Mono can keep values and not errors") {
  const test::VirtualTime time;
  int calls = 0;
  const auto cached = mono::from_callable([&] {
                        return ++calls == 1 ? throw std::runtime_error("down") : calls;
                      }).cache([](int) { return 1min; }, [](const Error&) { return 0s; }, [] { return 0s; });
  CHECK(heard(listen_to(cached.flux()), "error(down)"));
  for (int i = 0; i < 2; ++i) CHECK(listen_to(cached.flux())->signals() == "subscribe 2 complete");
}

TEST_CASE("windows overlap, leave gaps, time out and outlive their parent") {
  test::VirtualTime time;
  const auto slow = flux::range(1, 5).delay_elements(10ms);
  const auto overlapping = listen_to(as_digits(slow.window(3, 2)));
  const auto gaps = listen_to(as_digits(slow.window(2, 3)));
  const auto timed = listen_to(as_digits(slow.window_timeout(2, 1s)));
  const auto one_at_a_time = listen_to(as_digits(slow.window(35ms, 22ms), 1));
  const auto orphan = listen_to(as_digits(slow.window(3).take(1)));
  time.advance_by(2s);
  CHECK(overlapping->signals() == "subscribe 123 345 5 complete");
  CHECK(gaps->signals() == "subscribe 12 45 complete");
  CHECK(timed->signals() == "subscribe 12 34 5 complete");
  CHECK(one_at_a_time->signals() == "subscribe 123 345 5 complete");
  CHECK(orphan->signals() == "subscribe 123 complete");
}

TEST_CASE("more groups than flat_map takes make progress, or fail with advice") {
  test::VirtualTime time;
  const auto sizes = [](int count) {
    return flux::range(0, count)
        .group_by([](int i) { return i % 3; })
        .flat_map(
            [](auto group) {
              return group.collect_list().map([](const std::vector<int>& all) { return static_cast<int>(all.size()); });
            },
            1);
  };
  const auto fits = listen_to(sizes(3000));
  const auto stuck = listen_to(sizes(150'000));
  time.advance_by(1min);
  CHECK(fits->signals() == "subscribe 1000 1000 1000 complete");
  CHECK(heard(stuck, "concurrency"));
}

TEST_CASE("a group that is dropped neither stalls the others nor opens again") {
  const auto keys = flux::range(0, 2000).group_by([](int i) { return std::pair(i % 2, 0); }).map([](auto group) {
    return group.key().first;
  });
  CHECK(keys.collect_list().block(10s) == std::vector{0, 1});
}

TEST_CASE("replay sinks forget by age and can start with a default") {
  test::VirtualTime time;
  const auto recent = sinks::many().replay().limit<int>(1s);
  for (int i = 1; i <= 3; ++i) {
    recent.emit_next(i);
    time.advance_by(400ms);
  }
  CHECK(listen_to(recent.as_flux())->signals() == "subscribe 2 3");
  CHECK(listen_to(sinks::many().replay().latest_or_default(7).as_flux())->signals() == "subscribe 7");
}

TEST_CASE("an empty sink ends once") {
  const auto sink = sinks::empty();
  CHECK(sink.try_emit_empty() == EmitResult::ok);
  CHECK(sink.try_emit_error(Error("late")) == EmitResult::fail_terminated);
  CHECK_NOTHROW(sink.as_mono().block(10s));
}

TEST_CASE("emit_next fails a sink that overflows") {
  const test::VirtualTime time;
  const auto sink = sinks::many().multicast().on_backpressure_buffer<int>(1);
  const auto stalled = listen_to(sink.as_flux(), 0);
  sink.emit_next(1);
  sink.emit_next(2);
  CHECK(heard(stalled, "try_emit_next"));
}

TEST_CASE("auto_connect waits for its count, and a subscriber that comes in mid-run gets what nobody has had") {
  const test::VirtualTime time;
  const auto shared = flux::range(1, 4).publish().auto_connect(2);
  const auto first = listen_to(shared);
  CHECK(first->signals() == "subscribe");
  const auto slow = listen_to(shared, 2);
  const auto late = listen_to(shared);
  slow->subscription()->cancel();
  CHECK(first->signals() == "subscribe 1 2 3 4 complete");
  CHECK(late->signals() == "subscribe 3 4 complete");
}

TEST_CASE("a cache whose run lost its scheduler starts another") {
  const auto cached = flux::range(1, 2).delay_elements(10ms).cache();
  {
    test::VirtualTime time;
    listen_to(cached);
    time.advance_by(15ms);
  }
  test::VirtualTime time;
  const auto later = listen_to(cached);
  time.advance_by(1s);
  CHECK(later->signals() == "subscribe 1 2 complete");
}
