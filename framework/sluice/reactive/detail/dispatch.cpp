#include <sluice/reactive/detail/dispatch.hpp>

#include <sluice/reactive/logging.hpp>

#include <ctime>

namespace sluice::detail {
namespace {

constexpr std::int64_t longest_hold_ms = 100;

/// Only the outermost Dispatch is timed, so one hold gives one warning.
constinit thread_local bool timing_a_dispatch = false;

/// When the last one ended, which also serves as the start of the next. Negative after a wait.
constinit thread_local std::int64_t last_ended_ms = -1;

/// The coarse clock is good to a few milliseconds, and several times cheaper to read.
std::int64_t coarse_milliseconds() noexcept {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
  return time.tv_sec * 1000 + time.tv_nsec / 1'000'000;
}

}  // namespace

Dispatch::Dispatch(const Context& context) noexcept : scope_(context) {
  if (this_thread.is_loop && !std::exchange(timing_a_dispatch, true)) {
    started_ms_ = last_ended_ms >= 0 ? last_ended_ms : coarse_milliseconds();
  }
}

void Dispatch::before_waiting() noexcept { last_ended_ms = -1; }

Dispatch::~Dispatch() {
  if (started_ms_ < 0) return;
  timing_a_dispatch = false;
  last_ended_ms = coarse_milliseconds();
  const std::int64_t held_ms = last_ended_ms - started_ms_;
  if (held_ms <= longest_hold_ms) return;
  logging::warning(Context::current().get_or(route_key, "a background task") + " held its loop for " +
                   std::to_string(held_ms) + " ms; move slow work with subscribe_on(bounded_elastic())");
}

}  // namespace sluice::detail
