#include "check.hpp"

namespace traces {

TRACE("sample.last-value-on-complete", timed("10:1 20:2 60:3 160:4 170:complete").sample(50ms))
TRACE("sample.no-demand", spy("src", timed("10:1 60:2 110:3")).sample(50ms))
TRACE("sampleTimeout.debounce-flushes-on-complete",
      timed("10:1 20:2 70:3 80:4 90:complete").sample_timeout([](auto) { return mono::delay(30ms); }))
TRACE("sampleTimeout.error-discards-pending",
      timed("10:1 60:2 70:error").sample_timeout([](auto) { return mono::delay(30ms); }))
TRACE("buffer.empty", flux::empty<int>().buffer(2))
TRACE("buffer.overlapping", flux::range(1, 5).buffer(3, 1))
TRACE("buffer.with-gaps", flux::range(1, 7).buffer(2, 3))
TRACE("buffer.duration-skips-empty", timed("10:1 20:2 120:3 130:complete").buffer(50ms))
TRACE("bufferTimeout.no-demand", timed("10:1 100:2 200:3 300:complete").buffer_timeout(3, 50ms))
TRACE("bufferTimeout.error-discards-partial", timed("10:1 20:error").buffer_timeout(3, 50ms))
TRACE("delayElements.error-with-pending-item", timed("10:1 20:error").delay_elements(30ms))
TRACE("delayElements.bounded-demand", flux::range(1, 3).delay_elements(30ms))
TRACE("delayElement.value-only", flux::concat(later(10, 1).delay_element(30ms), mono::empty<int>().delay_element(30ms),
                                              fail_later(5, "boom").delay_element(30ms)))
TRACE("delaySubscription.shifts-source", spy("src", flux::just(1, 2)).delay_subscription(50ms))
TRACE("delaySubscription.cancel-first", spy("src", flux::just(1, 2)).delay_subscription(50ms))
TRACE("onBackpressureBuffer.error-waits-behind-values", timed("10:1 20:2 30:3 40:error").on_backpressure_buffer())
TRACE("onBackpressureBuffer.overflow-waits-behind-values",
      spy("src", timed("10:1 20:2 30:3 40:4 50:5")).on_backpressure_buffer(2))
TRACE("onBackpressureBuffer.drop-latest",
      flux::range(1, 6).on_backpressure_buffer(2, logs("dropped "), BufferOverflowStrategy::drop_latest))
TRACE("onBackpressureDrop.gaps", timed("10:1 20:2 30:3 40:4 50:5 60:complete").on_backpressure_drop(logs("dropped ")))
TRACE("onBackpressureLatest.complete-waits", timed("10:1 20:2 30:3 40:complete").on_backpressure_latest())
TRACE("onBackpressureLatest.error-overtakes", timed("10:1 20:2 30:3 40:error").on_backpressure_latest())
TRACE("onBackpressureError.overflow", spy("src", timed("10:1 20:2 30:3 40:4")).on_backpressure_error())
TRACE("limitRate.replenishes-at-75-percent", spy_requests("src", flux::range(1, 10)).limit_rate(4))
TRACE("limitRate.prefetches-without-demand", spy_requests("src", flux::range(1, 20)).limit_rate(4))

}  // namespace traces
