#pragma once

#include <sluice/reactive/demand.hpp>
#include <sluice/reactive/duration.hpp>

namespace sluice {

/// How an event stream is opened again after it ends or breaks.
struct Reconnect {
  /// Until the stream's `retry` field sets another.
  Duration delay = std::chrono::seconds(3);
  /// Attempts in a row that may fail to open the stream. After that the last one's error passes.
  Demand max_failures = unbounded;
  /// Whether a 5xx counts as such an attempt. A browser gives up at one.
  bool on_server_error = false;
};

}  // namespace sluice
