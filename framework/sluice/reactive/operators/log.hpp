#pragma once

#include <sluice/reactive/detail/recipe.hpp>

#include <string>

namespace sluice::detail {

/// Writes each signal to the log, under `name` or else the site. Demand passes through.
Source log_signals(Site site, Source source, std::string name, std::string (*print)(Item));

}  // namespace sluice::detail
