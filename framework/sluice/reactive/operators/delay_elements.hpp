#pragma once

#include <sluice/reactive/detail/recipe.hpp>
#include <sluice/reactive/duration.hpp>

namespace sluice::detail {

/// Requests one element at a time, from the first demand on, and holds each for `delay`.
/// Completion waits for the held element; an error discards it.
Source delay_elements(Site site, Source source, Duration delay);

}  // namespace sluice::detail
