#include "check.hpp"

namespace traces {

TRACE("take.caps-in-steps", spy_requests("src", flux::range(1, 10)).take(3))
TRACE("take.zero", spy_requests("src", flux::range(1, 10)).take(0))
TRACE("take.error-right-after-last", flux::just(1, 2).concat_with(flux::error<int>(err("boom"))).take(2))
TRACE("take.duration", spy("src", flux::interval(20ms)).take(50ms))
TRACE("takeWhile.excludes-match", spy("src", flux::range(1, 5)).take_while([](auto i) { return i < 3; }))
TRACE("takeUntil.includes-match", spy("src", flux::range(1, 5)).take_until([](auto i) { return i == 3; }))
TRACE("takeUntilOther.other-completes-empty", spy("src", flux::interval(20ms)).take_until_other(timed("50:complete")))
TRACE("takeUntilOther.other-errors", spy("src", flux::interval(20ms)).take_until_other(fail_later(50, "boom")))
TRACE("takeLast.bounded-demand", timed("10:1 20:2 30:3 40:complete").take_last(2))
TRACE("takeLast.error-discards", timed("10:1 20:2 30:error").take_last(2))
TRACE("skip.upstream-requests", spy_requests("src", flux::range(1, 10)).skip(3))
TRACE("skip.more-than-source-zero-demand", flux::range(1, 2).skip(5))
TRACE("skipWhile.only-leading", flux::just(1, 2, 5, 1, 6).skip_while([](auto i) { return i < 3; }))
TRACE("distinct.state-per-subscriber", flux::just(1, 2, 1, 3, 2).distinct())
TRACE("distinctUntilChanged.by-key",
      flux::just(11, 12, 21, 22, 13, 31).distinct_until_changed([](auto i) { return i / 10; }))
TRACE("reduce.empty-no-seed", flux::empty<int>().reduce([](auto a, auto b) { return a + b; }))
TRACE("reduce.throws",
      spy("src", flux::range(1, 5)).reduce([](auto a, auto b) { return b == 3 ? fail("boom") : a + b; }))
TRACE("count.late-demand", flux::range(1, 3).do_on_next(logs("saw ")).count())
TRACE("collectList.empty", flux::empty<int>().collect_list())
TRACE("collectList.error-mid-stream", timed("10:1 20:2 30:error").collect_list())
TRACE("collectMap.last-key-wins",
      flux::range(1, 5).collect_map([](auto i) { return i % 2; }, [](auto i) { return "v" + show(i); }))
TRACE("any.short-circuits", spy("src", timed("10:1 20:2 30:3")).any([](auto i) { return i == 2; }))
TRACE("all.short-circuits", spy("src", timed("10:1 20:2 30:3")).all([](auto i) { return i < 2; }))
TRACE("all.any-hasElements-on-empty",
      flux::concat(flux::empty<int>().all([](auto) { return false; }),
                   flux::empty<int>().any([](auto) { return true; }), flux::empty<int>().has_elements()))
TRACE("hasElements.cancels-after-first", spy("src", timed("10:1 20:error")).has_elements())
TRACE("next.cancels-before-emitting", spy("src", timed("10:1 20:2")).next())
TRACE("next.empty", timed("10:complete").next())
TRACE("last.empty", timed("10:complete").last())
TRACE("last.value-and-default", flux::concat(timed("10:1 20:2 30:complete").last(), timed("10:complete").last(-1)))
TRACE("single.waits-for-complete", timed("10:1 50:complete").single())
TRACE("single.two-elements", spy("src", timed("10:1 20:2 30:3")).single())
TRACE("elementAt.found", spy("src", timed("10:1 20:2 30:3")).element_at(1))
TRACE("elementAt.out-of-range", flux::range(1, 2).element_at(2))
TRACE("sort.stable-bounded-demand", flux::just(21, 12, 20, 11).sort([](int a, int b) { return a / 10 < b / 10; }))

}  // namespace traces
