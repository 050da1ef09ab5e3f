#pragma once

#include <sluice/reactive/detail/untyped.hpp>

namespace sluice::detail {

// Operators that run one source after another. Unmet demand carries over.

/// Subscribes to each when the one before it completes. The steps after it are placed as the first source is.
Source concat(Site site, Sources sources);

/// `start` and then `source`. The steps after it are placed as `source` is.
Source start_with(Site site, Source source, Source start);

/// Requests all of `source` and discards it, then goes on with `next`, or completes if that is null.
Source then(Site site, Source source, Source next = {});

/// Subscribes to `source` at the first element or the completion of `trigger`.
Source delay_subscription(Site site, Source source, Source trigger);

}  // namespace sluice::detail
