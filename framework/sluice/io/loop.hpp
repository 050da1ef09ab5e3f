#pragma once

#include <sluice/reactive/detail/worker.hpp>

#include <memory>
#include <span>
#include <string>

struct uv_loop_s;

namespace sluice::io {

/// A worker that is a libuv event loop, on a thread of its own. It takes a turn just before each wait for I/O,
/// so what I/O callbacks schedule for the end of the turn runs with no added delay.
class Loop final : public detail::Worker {
 public:
  /// Starts the thread.
  explicit Loop(std::string name);
  /// Quits and joins.
  ~Loop() override;

  /// The loop that the calling code runs on, or null.
  static Loop* current() noexcept;

  /// Cancels the loop's subscriptions and ends its thread. Its sockets must be closed by then. From any thread.
  void quit();
  /// Waits for the thread to end. From any other thread.
  void join();

  // For the loop's own thread.

  uv_loop_s* native() noexcept;
  /// Shared by all of the loop's sockets, so its contents last only for one read callback.
  std::span<char> read_buffer() noexcept;

 private:
  struct Handles;

  void run() noexcept;
  void before_poll() noexcept;

  std::unique_ptr<Handles> handles_;
};

}  // namespace sluice::io
