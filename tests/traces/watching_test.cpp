#include "check.hpp"

namespace traces {

TRACE("doOn.flux-error-order", timed("10:error")
                                   .do_on_complete(logs("complete"))
                                   .do_on_error([](const Error& e) { log("error ", name(e)); })
                                   .do_on_terminate(logs("terminate"))
                                   .do_after_terminate(logs("afterTerminate"))
                                   .do_finally([](auto t) { log("finally ", name(t)); }))
TRACE("doOn.cancel-order", flux::never<int>()
                               .do_on_cancel(logs("cancel 1"))
                               .do_finally([](auto t) { log("finally 1 ", name(t)); })
                               .do_on_terminate(logs("terminate"))
                               .do_on_cancel(logs("cancel 2"))
                               .do_finally([](auto t) { log("finally 2 ", name(t)); }))
TRACE("doOn.mono-value-order", later(10, 1)
                                   .do_on_next(logs("next "))
                                   .do_on_success(logs("success "))
                                   .do_on_terminate(logs("terminate"))
                                   .do_after_terminate(logs("afterTerminate"))
                                   .do_finally([](auto t) { log("finally ", name(t)); }))
TRACE("doOnSuccess.empty",
      mono::empty<int>().do_on_next([](auto) { log("next"); }).do_on_success([] { log("success"); }))
TRACE("doFirst.reverse-order", flux::just(1, 2)
                                   .do_first(logs("first 1"))
                                   .do_on_subscribe([] { log("subscribe 1"); })
                                   .do_first(logs("first 2"))
                                   .do_on_subscribe([] { log("subscribe 2"); }))
TRACE("doOnEach.all-signals", timed("10:1 20:error").do_on_each([](auto sig) { log("each ", name(sig.type())); }))
TRACE("doOnNext.throws", spy("src", timed("10:1 20:2 30:3"))
                             .do_on_error([](auto) { log("upstream error"); })
                             .do_on_next([](int i) {
                               if (i == 2) fail("boom");
                             })
                             .do_on_error([](auto) { log("downstream error"); }))
TRACE("doOnComplete.throws", timed("10:1 20:complete").do_on_complete([] { fail("boom"); }))
TRACE("doOnError.throws", timed("10:error").do_on_error([](const Error&) { fail("second"); }))
TRACE("doOnSubscribe.throws", spy("src", timed("10:1")).do_on_subscribe([] { fail("boom"); }))
TRACE("doOnCancel.fires-after-complete",
      timed("10:complete").do_on_cancel(logs("cancel")).do_finally([](auto t) { log("finally ", name(t)); }))
TRACE("doOnDiscard.filter-and-buffer", timed("10:1 20:2 30:3 40:error")
                                           .filter([](auto i) { return i != 2; })
                                           .buffer(5)
                                           .do_on_discard<int>(logs("discard ")))
TRACE("doFinally.either-side-of-take",
      timed("10:1 20:2").do_finally([](auto t) { log("above ", name(t)); }).take(1).do_finally([](auto t) {
        log("below ", name(t));
      }))
TRACE("doFinally.mono-cancel-in-onNext", later(10, 1).do_finally([](auto t) { log("finally ", name(t)); }))
TRACE("doFinally.throws", timed("10:1 20:complete").do_finally([](auto) { fail("boom"); }))
TRACE("context.nearest-write-wins",
      context_value("k").context_write(Context().put("k", "near")).context_write(Context().put("k", "far")))
TRACE("context.inner-write-stays-inner", flux::concat(context_value("k").context_write([](const Context& c) {
                                           return c.put("k", c.get<std::string>("k") + "+inner");
                                         }),
                                                      context_value("k"))
                                             .context_write(Context().put("k", "outer")))
TRACE("context.missing-key", context_value("k"))

}  // namespace traces
