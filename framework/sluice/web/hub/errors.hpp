#pragma once

#include <sluice/http/status.hpp>
#include <sluice/reactive/error.hpp>

namespace sluice {

/// An event was published to a topic that has been completed. A client is told 409.
struct TopicCompletedError : ResponseStatusException {
  TopicCompletedError() : ResponseStatusException(409, "this topic has been completed") {}
};

/// A hub's store failed, or did not answer. An event that was being published may have been stored even so.
/// A client is told 503, and a browser's EventSource tries again.
struct HubUnavailableError : ResponseStatusException {
  explicit HubUnavailableError(Error store_error)
      : ResponseStatusException(503, "the event store is unavailable"), cause(std::move(store_error)) {}

  Error cause;
};

/// A stream of plain values has missed events, and has no other way to say so.
struct MissedEventsError : std::runtime_error {
  MissedEventsError() : std::runtime_error("this subscriber has missed events that the hub no longer has") {}
};

}  // namespace sluice
