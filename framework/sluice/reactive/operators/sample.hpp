#pragma once

#include <sluice/reactive/detail/untyped.hpp>

namespace sluice::detail {

// Each requests all of `source`. A chosen element that finds no demand waits, until a newer one takes its place.

/// Chooses the latest element, if there is a new one, at each of `ticks` and when `source` completes.
Source sample(Site site, Source source, Source ticks);

/// Chooses an element, then drops those that come before the source that `pause_for` makes of it signals.
Source sample_first(Site site, Source source, SourceFor pause_for);

/// Chooses an element if the source that `quiet_for` makes of it signals before the next, and the last one.
Source sample_timeout(Site site, Source source, SourceFor quiet_for);

}  // namespace sluice::detail
