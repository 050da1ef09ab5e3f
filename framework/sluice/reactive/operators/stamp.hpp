#pragma once

#include <sluice/reactive/duration.hpp>
#include <sluice/reactive/operators/handle.hpp>

#include <utility>

namespace sluice::detail {

// Operators that pair each element with a time. Demand passes through.

/// The wall clock, or under virtual time the epoch plus the time that has passed.
std::chrono::system_clock::time_point wall_time() noexcept;

/// Emits what `stamp` makes of each element and the time since the one before it, or since the subscription.
Source elapsed(Site site, Source source, HeldItem (*stamp)(Duration, Item));

}  // namespace sluice::detail
