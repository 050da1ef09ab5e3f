#include "check.hpp"

namespace traces {

TRACE("just.bounded-demand", flux::just(1, 2, 3))
TRACE("just.mono-waits-for-demand", mono::just("a"))
TRACE("empty.zero-demand", flux::empty<int>())
TRACE("error.zero-demand", flux::error<int>(err("boom")))
TRACE("never.cancel", spy("src", flux::never<int>()))
TRACE("range.completes-on-exact-demand", flux::range(5, 3))
TRACE("range.request-in-onNext", flux::range(1, 4))
TRACE("request.zero-ignored", flux::range(1, 3))
TRACE("request.zero-strict", spy("src", flux::range(1, 3)))
TRACE("request.saturates", timed("10:1 20:2 30:complete"))
TRACE("request.after-cancel", spy("src", flux::range(1, 3)))
TRACE("fromIterable.resubscribe", flux::from_iterable({"a", "b", "c"}))
TRACE("interval.initial-delay-cancel", flux::interval(5ms, 30ms))
TRACE("interval.overflow", flux::interval(10ms))
TRACE("defer.per-subscriber", flux::defer([n = Counter()] { return flux::just(n()); }))
TRACE("defer.supplier-throws", flux::defer([] { return flux::just(fail("boom")); }))
TRACE("fromCallable.throws", mono::from_callable([] { return fail("boom"); }))
TRACE("delay.late-demand", mono::delay(20ms))

}  // namespace traces
