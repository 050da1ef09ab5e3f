#include "check.hpp"

namespace traces {

TRACE("defaultIfEmpty.waits-for-demand", timed("10:complete").default_if_empty(-1))
TRACE("switchIfEmpty.demand-carries-over", timed("10:complete").switch_if_empty(spy("alt", flux::just(7, 8))))
TRACE("switchIfEmpty.not-on-error", timed("10:error").switch_if_empty(spy("alt", flux::just(7, 8))))
TRACE("onErrorReturn.waits-for-demand", timed("10:1 20:error").on_error_return(-1))
TRACE("onErrorReturn.predicate-mismatch",
      timed("10:1 20:error").on_error_return([](const Error& e) { return name(e) == "other"; }, -1))
TRACE("onErrorResume.remaining-demand",
      timed("10:1 20:error").on_error_resume([](const Error&) { return flux::just(7, 8, 9); }))
TRACE("onErrorResume.fallback-errors",
      timed("10:1 20:error").on_error_resume([](const Error&) { return fail_later(10, "second"); }))
TRACE("onErrorMap.zero-demand",
      timed("10:error").on_error_map([](const Error& e) { return err("wrapped-" + name(e)); }))
TRACE("onErrorComplete.zero-demand", timed("10:1 20:error").on_error_complete())
TRACE("retry.zero", spy("src", timed("10:error")).retry(0))
TRACE("retry.demand-spans-attempts", spy("src", flux::just(1, 2).concat_with(flux::error<int>(err("boom")))).retry(1))
TRACE("retry.cancel-in-onNext", spy("src", timed("10:1 20:error")).retry())
TRACE("retryWhen.backoff-exhausted", spy("src", fail_later(10, "boom")).retry_when(Retry::backoff(3, 100ms).jitter(0)))
TRACE("retryWhen.maxBackoff-and-cause",
      spy("src", mono::error<int>(err("boom")))
          .retry_when(Retry::backoff(4, 100ms).max_backoff(250ms).jitter(0))
          .do_on_error([](const Error& e) { log("cause ", name(e.as<RetryExhaustedError>()->cause())); }))
TRACE("retryWhen.filter-rejects",
      spy("src", mono::defer([n = Counter()] { return mono::error<int>(err(n() < 3 ? "busy" : "fatal")); }))
          .retry_when(Retry::backoff(5, 100ms).jitter(0).filter([](const Error& e) { return name(e) == "busy"; })))
TRACE("retryWhen.cancel-during-backoff",
      spy("src", mono::error<int>(err("boom"))).retry_when(Retry::backoff(3, 100ms).jitter(0)))
TRACE("repeat.n-more-times", spy("src", flux::just(1, 2)).repeat(2))
TRACE("repeat.error-stops", spy("src", timed("10:1 20:error")).repeat(2))
TRACE("timeout.resets-per-item", spy("src", timed("40:1 80:2 200:3")).timeout(50ms))
TRACE("timeout.fires-without-demand", flux::range(1, 3).timeout(50ms))
TRACE("timeout.fallback-not-timed",
      spy("src", timed("10:1 200:2")).timeout(50ms, spy("alt", timed("100:7 110:8 120:complete"))))

}  // namespace traces
