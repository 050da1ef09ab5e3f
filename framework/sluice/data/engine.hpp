#pragma once

#include <cstddef>
#include <string>

namespace sluice::data {

enum class Engine { sqlite, postgres };

struct PoolStatistics {
  std::size_t open = 0;
  /// Connections that a statement, a stream or a transaction has, or that are being cleaned up after one.
  std::size_t in_use = 0;
  /// Statements and transactions that have no connection yet.
  std::size_t waiting = 0;
};

/// What a PostgreSQL `NOTIFY` sent.
struct Notification {
  std::string channel;
  std::string payload;
};

}  // namespace sluice::data
