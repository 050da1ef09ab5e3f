#include "check.hpp"

namespace traces {

TRACE("map.throws", spy("src", flux::range(1, 5)).map([](auto i) { return i == 3 ? fail("boom") : i * 10; }))
TRACE("filter.replenishes", spy_requests("src", flux::range(1, 10)).filter([](auto i) { return i % 3 == 0; }))
TRACE("filter.throws", spy("src", flux::range(1, 5)).filter([](auto i) { return i == 3 ? fail("boom") : i != 1; }))
TRACE("handle.skip-then-complete", spy("src", flux::range(1, 9)).handle<std::string>([](int i, auto& sink) {
  if (i == 5) sink.complete();
  if (i % 2 == 0) sink.next("v" + show(i));
}))
TRACE("handle.next-and-error-together", spy("src", flux::range(1, 5)).handle([](int i, auto& sink) {
  sink.next(i);
  if (i == 2) sink.error(err("boom"));
}))
TRACE("flatMap.interleaves", flux::range(1, 3).flat_map([](auto i) { return later(40 - 10 * i, i); }))
TRACE("flatMap.error-overtakes-queued-values",
      flux::range(1, 4).flat_map([](auto i) { return i == 4 ? fail_later(40, "boom") : later(10 * i, i); }))
TRACE("flatMap.queued-values-drain-by-inner", flux::range(1, 3).flat_map([](auto i) { return later(40 - 10 * i, i); }))
TRACE("flatMap.cancel-in-onNext",
      flux::range(1, 3).flat_map([](auto i) { return spy("in" + show(i), later(10 * i, i)); }))
TRACE("flatMap.mapper-throws", spy("src", timed("10:1 20:2 30:3")).flat_map([](int i) {
  if (i == 2) fail("boom");
  return spy("in" + show(i), later(50, i));
}))
TRACE("flatMap.mono-cancel-reaches-inner", later(10, 1).flat_map([](auto i) { return spy("inner", later(50, i)); }))
TRACE("flatMapDelayError.error-last",
      flux::range(1, 3).flat_map_delay_error([](auto i) { return i == 1 ? fail_later(5, "boom") : later(10 * i, i); },
                                             4, 4))
TRACE("concatMap.demand-spans-inners", flux::range(1, 3).concat_map([](auto i) { return flux::range(i * 10, 2); }))
TRACE("concatMap.outer-error-during-inner",
      timed("10:1 20:error").concat_map([](auto i) { return spy("inner", later(50, i)); }))
TRACE("concatMap.inner-error",
      spy("src", flux::range(1, 5)).concat_map([](auto i) { return i == 2 ? fail_later(10, "boom") : later(10, i); }))
TRACE("concatMap.zero-demand", flux::range(1, 3).concat_map([](auto i) { return spy("in" + show(i), mono::just(i)); }))
TRACE("flatMapSequential.keeps-order",
      flux::just(30, 10, 50, 20).flat_map_sequential([](auto t) { return spy("in" + show(t), later(t, t)); }))
TRACE("flatMapSequential.concurrency-2",
      flux::just(30, 10, 50, 25).flat_map_sequential([](auto t) { return spy("in" + show(t), later(t, t)); }, 2))
TRACE("switchMap.switches-and-outlives-outer", timed("10:1 35:2 40:complete").switch_map([](auto i) {
  return spy("in" + show(i), timed("10:1 20:2 30:3 31:complete").map([i](auto j) { return i * 10 + j; }));
}))
TRACE("switchMap.bounded-demand",
      timed("10:1 20:2 30:3 40:complete").switch_map([](auto i) { return flux::range(i * 10, 2); }))
TRACE("switchMap.inner-error", spy("src", timed("10:1 50:2")).switch_map([](auto) { return fail_later(10, "boom"); }))
TRACE("flatMapMany.demand-carried-to-inner", later(10, 3).flat_map_many([](auto n) { return flux::range(1, n); }))
TRACE("flatMapIterable.bounded-with-empty-lists",
      flux::range(1, 3).flat_map_iterable([](int i) { return i == 2 ? std::vector<int>() : std::vector{i, i * 10}; }))
TRACE("flatMapIterable.error-with-pending-items",
      timed("10:1 20:error").flat_map_iterable([](auto) { return std::vector{1, 2, 3}; }))
TRACE("index.pairs", flux::just("a", "b").index())
TRACE("scan.seed-on-empty", flux::empty<int>().scan(100, [](auto a, auto b) { return a + b; }))
TRACE("scan.seed-uses-demand", flux::range(1, 3).scan(100, [](auto a, auto b) { return a + b; }))
TRACE("expand.breadth-first",
      flux::just(1).expand([](int i) { return i < 4 ? flux::just(2 * i, 2 * i + 1) : flux::empty(); }))
TRACE("expand.bounded-then-error",
      mono::just(1).expand([](auto i) { return i == 3 ? fail_later(10, "boom") : later(10, i + 1); }))

}  // namespace traces
