#pragma once

#include <chrono>

namespace sluice {

using Duration = std::chrono::nanoseconds;
using Instant = std::chrono::time_point<std::chrono::steady_clock, Duration>;

/// A wait that never ends.
inline constexpr Duration forever = Duration::max();

namespace detail {

/// `start + delay`, stopping at the end of time instead of overflowing.
constexpr Instant after(Instant start, Duration delay) noexcept {
  return delay > Instant::max() - start ? Instant::max() : start + delay;
}

}  // namespace detail
}  // namespace sluice
