#pragma once

#include <sluice/reactive/detail/recipe.hpp>
#include <sluice/reactive/duration.hpp>

namespace sluice::detail {

/// Emits 0, 1, 2... as std::int64_t. A tick that finds no demand waits for it, and the clock restarts from there.
Source interval_source(Site site, Duration first, Duration period);

/// Emits 0 as a std::int64_t after `delay`, once there is demand, and completes.
Source delay_source(Site site, Duration delay);

}  // namespace sluice::detail
