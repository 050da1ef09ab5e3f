#pragma once

#include <sluice/reactive/demand.hpp>
#include <sluice/reactive/detail/function.hpp>

#include <string>

namespace sluice::redis {

/// What was published to a channel.
template <class T = std::string>
struct Message {
  std::string channel;
  T data;
};

struct SubscribeOptions {
  /// Redis cannot be slowed, so this many messages may wait for demand. One more ends the stream, after them, with an
  /// OverflowError.
  Demand buffer = 4096;
  /// Called on the subscriber's scheduler once Redis has the subscription: all that is published later will arrive.
  detail::Function<void()> on_listening;
};

}  // namespace sluice::redis
