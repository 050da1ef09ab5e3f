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
TRACE("justOrEmpty.present-and-absent",
      flux::concat(mono::just_or_empty(std::optional<int>()), mono::just_or_empty(std::optional(7))))
TRACE("generate.cancel-cleans-up", flux::generate<int>([] { return 1; },
                                                       [](int i, auto& sink) {
                                                         sink.next(i);
                                                         return i + 1;
                                                       },
                                                       logs("cleanup ")))
TRACE("generate.two-nexts-in-a-round", flux::generate<int>([](auto& sink) {
        sink.next(1);
        sink.next(2);
      }))
TRACE("using.lazy-cleanup-after-error",
      flux::using_([] { return "res"; }, [](auto&) { return timed("10:1 20:error"); }, logs("close "), false))
TRACE("using.mono-cleanup-before-value",
      mono::using_([] { return "res"; }, [](auto&) { return later(10, 1); }, logs("close ")))
TRACE("using.cancel",
      flux::using_([] { return "res"; }, [](auto&) { return spy("src", timed("10:1 20:2")); }, logs("close ")))
TRACE("using.factory-throws",
      flux::using_([] { return "res"; }, [](auto&) { return flux::just(fail("boom")); }, logs("close ")))
TRACE("fromCallable.when-called", mono::from_callable([] {
        log("called");
        return 1;
      }))
TRACE("fromSupplier.when-called", mono::from_supplier([] {
        log("called");
        return 1;
      }))
TRACE("fromSupplier.cancel-in-onSubscribe", mono::from_supplier([] {
        log("called");
        return 1;
      }))

}  // namespace traces
