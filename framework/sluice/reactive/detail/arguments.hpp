#pragma once

#include <sluice/reactive/demand.hpp>
#include <sluice/reactive/detail/recipe.hpp>
#include <sluice/reactive/duration.hpp>

namespace sluice::detail {

// Checks on an operator's arguments. They throw std::invalid_argument, naming the caller's line.

[[noreturn]] void reject_argument(const Site& site, const std::string& problem);
void require_positive(const Site& site, const char* name, Demand value);
void require_positive(const Site& site, const char* name, Duration value);
void require_not_negative(const Site& site, const char* name, Demand value);

}  // namespace sluice::detail
