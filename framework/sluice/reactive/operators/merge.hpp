#pragma once

#include <sluice/reactive/demand.hpp>
#include <sluice/reactive/detail/untyped.hpp>

namespace sluice::detail {

/// One of the flattening operators, with its limits chosen.
using Flatten = Function<Source(Source, SourceFor)>;

/// A stream whose elements are `sources`, and the callback with which a flattening operator runs them.
Source stream_of(Site site, Sources sources);
Source take_source(Item item) noexcept;

/// Run all of `sources` at once, with 32 elements requested from each, as `flat_map` and `flat_map_sequential` do.
Source merge(Site site, Sources sources);
Source merge_sequential(Site site, Sources sources);

/// Flattens as `flatten` does, but holds every error back until all sources have ended. Several make a CompositeError.
Source flatten_delaying_errors(Site site, Source source, SourceFor inner_for, Flatten flatten);
Source merge_delay_error(Site site, Sources sources);
Source concat_delay_error(Site site, Sources sources);

}  // namespace sluice::detail
