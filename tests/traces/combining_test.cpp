#include "check.hpp"

namespace traces {

TRACE("startWith.subscribes-source-afterwards", spy("src", flux::just(3, 4)).start_with(1, 2))
TRACE("concat.demand-carries-over", flux::concat(spy("a", flux::just(1, 2)), spy("b", flux::just(3, 4))))
TRACE("concat.error-skips-rest", flux::concat(timed("10:1 20:error"), spy("b", flux::just(2))))
TRACE("concatWith.error-with-zero-demand", flux::just(1, 2).concat_with(flux::error<int>(err("boom"))))
TRACE("concatWith.cancel-in-last-onNext", flux::just(1, 2).concat_with(spy("b", flux::just(3, 4))))
TRACE("merge.interleaves", flux::merge(timed("10:1 30:3 50:complete"), timed("20:2 25:complete")))
TRACE("merge.error-cancels-other", flux::merge(spy("a", timed("10:1 30:3")), timed("20:error")))
TRACE("mergeWith.bounded-demand", timed("10:1 15:complete").merge_with(timed("20:2 30:3 35:complete")))
TRACE("zip.error-overtakes-queued", flux::zip(timed("10:1 20:2 25:error"), spy("b", timed("15:10 40:20"))))
TRACE("zip.mono-three", mono::zip(later(30, 1), later(10, "a"), later(20, 3)))
TRACE("zip.mono-empty-cancels-other", mono::zip(spy("a", later(50, 1)), timed("10:complete").next()))
TRACE("zip.mono-late-demand", mono::zip(spy("a", later(10, 1)), spy("b", later(20, 2))))
TRACE("zipWith.bounded-then-combiner-throws",
      flux::range(1, 4).zip_with(flux::just("a", "b", "c", "d"),
                                 [](int i, const std::string& t) { return t + show(i == 3 ? fail("boom") : i); }))
TRACE("zipWhen.sequential", later(10, 2).zip_when([](auto i) { return later(20, "v" + show(i)); }))
TRACE("zipWhen.empty-second", later(10, 2).zip_when([](auto) { return mono::empty<int>(); }))
TRACE("combineLatest.timed", flux::combine_latest(timed("10:1 20:2 40:3 45:complete"), timed("30:7 50:8 60:complete"),
                                                  [](auto a, auto b) { return show(a) + "-" + show(b); }))
TRACE("combineLatest.one-side-empty", flux::combine_latest(spy("a", timed("10:1 50:complete")), timed("20:complete"),
                                                           [](auto a, auto b) { return show(a) + "-" + show(b); }))
TRACE("combineLatest.queues-without-demand",
      flux::combine_latest(timed("10:1 30:2 40:3 45:complete"), timed("20:7 50:complete"),
                           [](auto a, auto b) { return show(a) + "-" + show(b); }))
TRACE("withLatestFrom.drops-until-other-emits",
      timed("10:1 30:2 50:3 60:complete").with_latest_from(spy("other", timed("20:7 40:8")), [](auto a, auto b) {
        return show(a) + "-" + show(b);
      }))
TRACE("withLatestFrom.other-empty",
      spy("src", timed("10:1 30:2 60:complete")).with_latest_from(timed("20:complete"), [](auto a, auto b) {
        return show(a) + "-" + show(b);
      }))
TRACE("firstWithSignal.value-wins",
      flux::first_with_signal(spy("a", timed("20:1")), spy("b", timed("10:7 30:8 40:complete"))))
TRACE("firstWithSignal.empty-wins", flux::first_with_signal(spy("a", timed("20:1")), timed("10:complete")))
TRACE("when.waits-for-all", mono::when(later(30, 1), mono::empty<int>(), timed("10:1 50:complete")))
TRACE("when.error-cancels-others", mono::when(spy("a", later(30, 1)), fail_later(10, "boom")))
TRACE("then.zero-demand", timed("10:1 20:2 30:complete").do_on_next(logs("saw ")).then())
TRACE("then.error-skips-next", timed("10:1 20:error").then(spy("next", mono::just(2))))
TRACE("thenMany.bounded-demand", timed("10:1 20:2 30:complete").then_many(spy("next", flux::just("a", "b"))))
TRACE("thenReturn.after-empty-late-demand", timed("10:complete").next().then_return("done"))

}  // namespace traces
