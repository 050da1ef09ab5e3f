#pragma once

#include <sluice/reactive/detail/untyped.hpp>
#include <sluice/reactive/duration.hpp>

namespace sluice::detail {

// Both cancel `source` when an element is late, whether or not there is demand for it. They then go on with
// `fallback`, which gets the unmet demand and is not timed, or fail with TimeoutError if that is null.

/// Allows `limit` for the first element and, if `each` is set, for every later one.
Source timeout(Site site, Source source, Duration limit, bool each, Source fallback);

/// Allows until `first` signals for the first element, and until `limit_after(element)` does for the next.
Source timeout(Site site, Source source, Source first, SourceFor limit_after, Source fallback);

}  // namespace sluice::detail
