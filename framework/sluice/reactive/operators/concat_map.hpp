#pragma once

#include <sluice/reactive/demand.hpp>
#include <sluice/reactive/detail/untyped.hpp>

namespace sluice::detail {

/// Runs one inner source at a time, and carries unmet demand over to each. An error from any source ends it at once.
/// With no `prefetch` it requests one element at the first demand and one after each inner source.
Source concat_map(Site site, Source source, SourceFor inner_for, Demand prefetch);

}  // namespace sluice::detail
