#pragma once

#include <sluice/reactive/detail/channel.hpp>

#include <algorithm>
#include <cstdint>

namespace sluice::detail {

/// Decides how many elements a streamed body asks for. That is one at a time, so that nothing is made before there is
/// room for it, until a request turns out to cross threads. From then on the window grows eightfold with each round
/// trip, and shrinks at once to as many elements of the latest size as fit in `most_bytes`.
class ReadAhead {
 public:
  static constexpr std::size_t most_elements = Channel::default_window;
  static constexpr std::size_t most_bytes = std::size_t{256} * 1024;

  bool wants_more() const noexcept { return outstanding_ <= window_ / 4; }

  /// Requires `wants_more()`.
  void request_from(Upstream& upstream) noexcept {
    const Demand count = window_ - std::exchange(outstanding_, window_);
    const unsigned before = Channel::requests_across_threads;
    upstream.request(count);
    if (Channel::requests_across_threads != before) crosses_threads_ = true;
  }

  void note_element(std::size_t bytes) noexcept {
    --outstanding_;
    if (!crosses_threads_) return;
    const std::size_t fitting = std::clamp<std::size_t>(most_bytes / (bytes + 1), 1, most_elements);
    window_ = static_cast<std::uint16_t>(std::min<std::size_t>(window_ + growth - 1, fitting));
  }

 private:
  static constexpr std::size_t growth = 8;

  std::uint16_t window_ = 1;
  std::uint16_t outstanding_ = 0;
  bool crosses_threads_ = false;
};

}  // namespace sluice::detail
