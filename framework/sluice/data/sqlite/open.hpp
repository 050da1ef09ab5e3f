#pragma once

#include <sluice/data/detail/driver.hpp>

namespace sluice::data::sqlite {

/// The URL starts with `sqlite:`. Throws std::invalid_argument if no path follows, and ConnectionError if the file
/// cannot be opened or made.
std::shared_ptr<detail::Driver> open(const DatabaseSettings& settings);

}  // namespace sluice::data::sqlite
