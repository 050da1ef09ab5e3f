#include "check.hpp"

namespace traces {
namespace {

Flux<int> burst_of_four(OverflowStrategy overflow) {
  const auto burst = [](const FluxEmitter<int>& sink) {
    for (int i = 1; i <= 4; ++i) sink.next(i);
    sink.complete();
  };
  return flux::create<int>(burst, overflow);
}

Mono<std::vector<int>> listed(const Flux<int>& window) { return window.collect_list(); }
int parity_of(int number) { return number % 2; }
void log_result(EmitResult result) { note(std::string(sluice::name(result))); }

}  // namespace

TRACE("create.buffer", burst_of_four(OverflowStrategy::buffer()))
TRACE("create.drop", burst_of_four(OverflowStrategy::drop()))
TRACE("create.latest", burst_of_four(OverflowStrategy::latest()))
TRACE("create.error", burst_of_four(OverflowStrategy::error()))
TRACE("create.error-waits-behind-buffer", flux::create<int>([](auto sink) {
        sink.next(1);
        sink.next(2);
        sink.error(err("boom"));
      }))
TRACE("create.mono-first-signal-wins", mono::create<int>([](auto sink) {
        sink.success(1);
        sink.success(2);
      }))

TRACE("window.exact-multiple", flux::range(1, 4).window(2).concat_map(listed))
TRACE("window.error-reaches-open-window", timed("10:1 20:2 30:3 40:error").window(2).flat_map([](Flux<int> w) {
  return w.do_on_error([](const Error&) { log("window error"); }).on_error_complete();
}))
TRACE("window.duration-emits-empty-windows", timed("10:1 20:2 120:3 130:complete").window(50ms).flat_map(listed))
TRACE("groupBy.cancelled-group-reopens", timed("10:1 20:3 30:5 40:complete").group_by(parity_of).flat_map([](auto g) {
  log("group ", g.key());
  return g.take(2);
}))
TRACE("groupBy.concatMap-buffers-other-groups",
      timed("10:1 20:2 30:3 40:4 50:complete").group_by(parity_of).concat_map([](auto g) { return g; }))
TRACE("mix.ordered-per-key",
      timed("1:1 2:2 3:3 4:4 5:complete")
          .group_by(parity_of)
          .flat_map([](auto g) { return g.concat_map([](int i) { return later(i == 1 ? 50 : 10, i); }); })
          .map([](int i) { return "done" + std::to_string(i); }))

TRACE("share.late-subscriber-misses-values", spy("src", timed("10:1 20:2 30:complete")).share())
TRACE("share.slowest-sets-pace", timed("10:1 20:2 30:3 40:complete").share())
TRACE("share.restarts-after-error", spy("src", timed("10:1 20:error")).share())
TRACE("share.mono-after-completion", spy("src", later(20, 1)).share())
TRACE("publish.connect-by-hand", [] {
  auto c = spy("src", timed("10:1 20:2 30:complete")).publish();
  at(50, [c] { c.connect(); });
  return c;
}())
TRACE("publish.refCount-2", spy("src", timed("10:1 20:2 30:complete")).publish().ref_count(2))
TRACE("publish.refCount-grace-period", spy("src", timed("10:1 20:2 40:3 200:4")).publish().ref_count(1, 50ms))
TRACE("replay.history-2", spy("src", timed("10:1 20:2 30:3 40:4 50:complete")).replay(2).auto_connect())
TRACE("cache.source-survives-cancel", spy("src", timed("10:1 20:2 30:complete")).cache())
TRACE("cache.flux-ttl", spy("src", timed("10:1 50:2 60:complete")).cache(100ms))
TRACE("cache.mono-ttl-counts-from-value", mono::defer([n = Counter()] { return later(30, n()); }).cache(100ms))
TRACE("cache.mono-caches-error", spy("src", fail_later(10, "boom")).cache())

TRACE("sinks.one", [] {
  const auto k = sinks::one<int>();
  at(10, [k] {
    log_result(k.try_emit_value(1));
    log_result(k.try_emit_value(2));
    log_result(k.try_emit_error(err("boom")));
  });
  return k.as_mono();
}())
TRACE("sinks.unicast-buffers-and-rejects-second", [] {
  const auto k = sinks::many().unicast().on_backpressure_buffer<int>();
  at(10, [k] {
    log_result(k.try_emit_next(1));
    log_result(k.try_emit_next(2));
    log_result(k.try_emit_complete());
    log_result(k.try_emit_next(3));
  });
  return k.as_flux();
}())
TRACE("sinks.unicast-error-waits-behind-values", [] {
  const auto k = sinks::many().unicast().on_backpressure_buffer<int>();
  at(10, [k] {
    k.try_emit_next(1);
    k.try_emit_next(2);
    k.try_emit_error(err("boom"));
  });
  return k.as_flux();
}())
TRACE("sinks.multicast-warm-up-goes-to-first", [] {
  const auto k = sinks::many().multicast().on_backpressure_buffer<int>();
  at(10, [k] { log_result(k.try_emit_next(1)); });
  at(40, [k] {
    log_result(k.try_emit_next(2));
    log_result(k.try_emit_complete());
  });
  return k.as_flux();
}())
TRACE("sinks.directBestEffort", [] {
  const auto k = sinks::many().multicast().direct_best_effort<int>();
  at(10, [k] { log_result(k.try_emit_next(1)); });
  at(20, [k] {
    for (int i = 2; i <= 4; ++i) log_result(k.try_emit_next(i));
    log_result(k.try_emit_complete());
  });
  return k.as_flux();
}())
TRACE("sinks.replay-latest-slow-subscriber", [] {
  const auto k = sinks::many().replay().latest<int>();
  at(10, [k] {
    for (int i = 1; i <= 3; ++i) k.try_emit_next(i);
  });
  at(30, [k] { k.try_emit_complete(); });
  return k.as_flux();
}())

}  // namespace traces
