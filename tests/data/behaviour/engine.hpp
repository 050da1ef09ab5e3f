#pragma once

#include <sluice/data/settings.hpp>

namespace data_test {

/// The settings of a new, empty database on the engine under test, which lasts until the program ends. Its `url` is
/// enough for another process to open it. Each engine's test program defines this.
sluice::data::DatabaseSettings fresh_database();

}  // namespace data_test
