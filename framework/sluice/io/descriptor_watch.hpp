#pragma once

#include <sluice/reactive/detail/function.hpp>

struct uv_poll_s;

namespace sluice::io {

/// Tells the current loop's code when a socket is ready, and leaves the reading and writing to it.
/// The descriptor must stay open while this exists, and have no other watch on the same loop.
class DescriptorWatch {
 public:
  enum class Interest { nothing, reading, reading_or_writing };

  /// `on_ready` is also called when the socket has failed, and sometimes for no reason. It may destroy the watch.
  /// Throws std::system_error if the loop cannot take the descriptor.
  DescriptorWatch(int descriptor, detail::Callback on_ready);
  DescriptorWatch(const DescriptorWatch&) = delete;
  DescriptorWatch& operator=(const DescriptorWatch&) = delete;
  ~DescriptorWatch();

  /// Costs nothing unless the interest changes.
  void wait_for(Interest interest) noexcept;

 private:
  uv_poll_s* handle_;
  detail::Callback on_ready_;
  Interest interest_ = Interest::nothing;
};

}  // namespace sluice::io
