#pragma once

#include <sluice/reactive/detail/untyped.hpp>
#include <sluice/reactive/retry.hpp>

namespace sluice::detail {

// Operators that subscribe to their source again, in a loop. Unmet demand carries over.

/// After completion, up to `times` more times, as long as `again` (if any) is true.
Source repeat(Site site, Source source, Demand times, Function<bool()> again = {});

/// After an error, up to `times` more times; then the last error passes.
Source retry(Site site, Source source, Demand times);
Source retry_when(Site site, Source source, Retry policy);

/// Turns a stream of the source's endings into one whose every element means "subscribe again".
/// The stream ends when that one does.
using Companion = Function<Source(Source)>;

/// The endings are errors, as RetrySignals.
Source retry_when(Site site, Source source, Companion companion);
/// The endings are completions, each as the std::int64_t count of the elements before it.
Source repeat_when(Site site, Source source, Companion companion);

}  // namespace sluice::detail
