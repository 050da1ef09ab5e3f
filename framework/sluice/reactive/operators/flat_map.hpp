#pragma once

#include <sluice/reactive/demand.hpp>
#include <sluice/reactive/detail/function.hpp>
#include <sluice/reactive/detail/recipe.hpp>

namespace sluice::detail {

/// Runs up to `concurrency` inner sources at once, with `prefetch` elements requested from each.
/// Elements leave in the order they arrived; an error overtakes those that are waiting for demand.
Source flat_map(Site site, Source source, Function<Source(Item)> inner_for, Demand concurrency, Demand prefetch);

}  // namespace sluice::detail
