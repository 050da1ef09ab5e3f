#pragma once

#include <sluice/reactive/detail/untyped.hpp>

namespace sluice::detail {

// Both emit each element, and then, in the same way, those of the source that `children_of` makes of it.

/// Breadth first. Unmet demand carries over, and it keeps a source for each element emitted but not yet expanded.
Source expand(Site site, Source source, SourceFor children_of);

/// Depth first. It requests one element at a time, and keeps a subscription for each level.
Source expand_deep(Site site, Source source, SourceFor children_of);

}  // namespace sluice::detail
