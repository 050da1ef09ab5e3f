#include <sluice/reactive/detail/arguments.hpp>

#include <stdexcept>

namespace sluice::detail {

void reject_argument(const Site& site, const std::string& problem) {
  throw std::invalid_argument(describe(site) + ": " + problem);
}

void require_positive(const Site& site, const char* name, Demand value) {
  if (value <= 0) reject_argument(site, std::string(name) + " must be at least 1");
}

void require_positive(const Site& site, const char* name, Duration value) {
  if (value <= Duration::zero()) reject_argument(site, std::string(name) + " must be positive");
}

void require_not_negative(const Site& site, const char* name, Demand value) {
  if (value < 0) reject_argument(site, std::string(name) + " is negative");
}

}  // namespace sluice::detail
