#pragma once

#include <sluice/reactive/demand.hpp>
#include <sluice/reactive/detail/untyped.hpp>

namespace sluice::detail {

/// Runs up to `concurrency` inner sources at once, with `prefetch` elements requested from each, and emits all of one
/// before any of the next. An error overtakes waiting elements.
Source flat_map_sequential(Site site, Source source, SourceFor inner_for, Demand concurrency, Demand prefetch);

}  // namespace sluice::detail
