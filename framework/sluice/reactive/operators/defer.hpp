#pragma once

#include <sluice/reactive/detail/function.hpp>
#include <sluice/reactive/detail/recipe.hpp>

namespace sluice::detail {

/// Calls `supply` for each subscription, and subscribes to its result. Demand passes through.
Source defer_source(Site site, Function<Source()> supply);

}  // namespace sluice::detail
