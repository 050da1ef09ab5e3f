#pragma once

#include <sluice/reactive/error.hpp>
#include <sluice/redis/detail/endpoint.hpp>

#include <optional>

namespace sluice::redis {

/// Counts what is waiting for a server, against its settings' bounds.
class Backlog {
 public:
  explicit Backlog(const Endpoint& endpoint) noexcept : endpoint_(endpoint) {}

  /// Counts one more, or says why not. One that is larger than the bound is let in while there is any room.
  std::optional<Error> admit(std::size_t bytes) {
    if (count_ >= endpoint_.settings.max_waiting || bytes_ >= endpoint_.settings.max_waiting_bytes) {
      return RejectedError(std::to_string(count_) + " commands of " + std::to_string(bytes_) +
                           " bytes are already waiting for " + endpoint_.describe() +
                           "; send fewer at once, or raise max_waiting and max_waiting_bytes");
    }
    ++count_;
    bytes_ += bytes;
    return std::nullopt;
  }

  void release(std::size_t bytes) noexcept {
    --count_;
    bytes_ -= bytes;
  }

 private:
  const Endpoint& endpoint_;
  std::size_t count_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace sluice::redis
