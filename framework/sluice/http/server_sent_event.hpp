#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace sluice {

/// An event with the fields that plain data lacks. Those left unset are not sent.
template <class T>
struct ServerSentEvent {
  /// A string is sent as it is, over as many lines as it has; anything else as JSON.
  std::optional<T> data;
  /// What a browser sends back as `Last-Event-ID` when it reconnects. A line break or NUL in it is an error.
  std::optional<std::string> id;
  /// The name that `addEventListener` takes. A line break in it is an error.
  std::string event;
  /// How long a browser waits before it reconnects.
  std::optional<std::chrono::milliseconds> retry;
  std::string comment;
};

}  // namespace sluice
