#pragma once

#include <sluice/data/detail/driver.hpp>

namespace sluice::data::postgres {

/// Throws std::invalid_argument for a URL that libpq cannot use. The server is not contacted until it is needed.
std::shared_ptr<detail::Driver> open(const DatabaseSettings& settings);

}  // namespace sluice::data::postgres
