#pragma once

#include <cstdint>
#include <limits>

namespace sluice {

/// How many more elements a subscriber is ready for.
using Demand = std::int64_t;

/// Demand that is never used up.
inline constexpr Demand unbounded = std::numeric_limits<Demand>::max();

namespace detail {

constexpr Demand add_demand(Demand a, Demand b) noexcept { return b > unbounded - a ? unbounded : a + b; }

constexpr void use_one(Demand& demand) noexcept {
  if (demand != unbounded) --demand;
}

/// How much of a prefetch window is used before it is topped up: three quarters, as in Reactor.
constexpr Demand refill_point(Demand window) noexcept { return window == unbounded ? unbounded : window - window / 4; }

}  // namespace detail
}  // namespace sluice
