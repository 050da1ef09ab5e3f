#pragma once

#include <cstddef>

namespace sluice {

/// What a hub holds in this process.
struct HubStatistics {
  std::size_t events = 0;
  /// Of those events, as counted against `max_bytes`.
  std::size_t bytes = 0;
  /// Idle and completed ones included.
  std::size_t topics = 0;
  std::size_t subscribers = 0;
};

}  // namespace sluice
