#pragma once

#include <sluice/reactive/detail/recipe.hpp>
#include <sluice/reactive/error.hpp>

namespace sluice::detail {

/// Errors record each step of `source` that they pass, and then this one under `name`. Demand passes through.
Source checkpoint(Site site, Source source, std::string name);

/// Starts the trail of an error that is made outside any subscription, if trails are being recorded.
Error raised_at(const Site& site, Error error);

}  // namespace sluice::detail
