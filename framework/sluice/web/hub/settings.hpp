#pragma once

#include <sluice/reactive/duration.hpp>

#include <cstddef>
#include <string>

namespace sluice {

struct HubSettings {
  /// Where events are kept: in this process if empty, or a store that replicas share, such as `redis://cache:6379`.
  std::string url;
  /// Tells apart the hubs that share a store.
  std::string name = "events";

  // The history of all topics together. The oldest events go when any bound is passed.

  std::size_t max_events = 10'000;
  /// Also the largest event that can be published.
  std::size_t max_bytes = std::size_t{32} * 1024 * 1024;
  Duration max_age = std::chrono::hours(1);

  /// Topics with no history and no subscriber, of which the hub still knows exactly what a cursor has missed.
  std::size_t max_idle_topics = 10'000;
  /// Topics with no history and no subscriber that are still known to be completed.
  std::size_t max_completed_topics = 10'000;
  std::size_t max_topics_per_stream = 100;
};

}  // namespace sluice
