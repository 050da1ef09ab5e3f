#pragma once

#include <sluice/reactive/duration.hpp>

#include <cstddef>

namespace sluice::redis {

/// A URL's query overrides these, as in `redis://cache?command_timeout_ms=500&max_waiting=100`.
struct Settings {
  /// For looking up the name and connecting, and again for logging in.
  Duration connect_timeout = std::chrono::seconds(5);
  /// From subscription to reply, including any wait for a connection.
  Duration command_timeout = std::chrono::seconds(5);

  // With this much unanswered on a connection, a further command fails with RejectedError.

  std::size_t max_waiting = 100'000;
  std::size_t max_waiting_bytes = std::size_t{64} * 1024 * 1024;
};

}  // namespace sluice::redis
