#pragma once

#include <sluice/reactive/demand.hpp>
#include <sluice/reactive/detail/recipe.hpp>

namespace sluice::detail {

/// Never requests more than `count` in all, and cancels upstream after the last. Zero does not subscribe.
Source take(Site site, Source source, Demand count);

/// Requests `count` extra elements when it subscribes, and discards them.
Source skip(Site site, Source source, Demand count);

}  // namespace sluice::detail
