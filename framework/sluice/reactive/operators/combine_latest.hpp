#pragma once

#include <sluice/reactive/detail/untyped.hpp>

namespace sluice::detail {

/// Combines the latest elements of all sources whenever one emits, with 32 requested from each.
/// It completes when all have, or when one does with no element.
Source combine_latest(Site site, Sources sources, Combine combine);

/// Combines each element of `source` with the latest of `other`, and drops those that come before `other` has any.
/// Demand passes through to `source`; all of `other` is requested.
Source with_latest_from(Site site, Source source, Source other, Combine combine);

}  // namespace sluice::detail
