#pragma once

#include <chrono>
#include <cstddef>
#include <vector>

namespace sluice::data {

/// A BLOB or a BYTEA. A `std::vector<std::uint8_t>` is one too.
using Bytes = std::vector<std::byte>;

/// A time at the precision that the engines keep. A finer one is rounded down to this when it is stored.
using Timestamp = std::chrono::sys_time<std::chrono::microseconds>;

}  // namespace sluice::data
