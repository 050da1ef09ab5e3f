#pragma once

#include <sluice/http/limits.hpp>
#include <sluice/io/socket.hpp>
#include <sluice/reactive/detail/timer.hpp>

#include <cstdint>

namespace sluice::http {

/// How long a client that is still sending gets to read its answer.
inline constexpr Duration time_to_read_last_response = std::chrono::seconds(2);

/// A connection's time-outs behind one timer, which is left alone while deadlines only move later.
class ConnectionTimer {
 public:
  /// What the connection needs from its client.
  enum class Wait : std::uint8_t { nothing, first_byte, head, body, next_request, close };
  enum class Expiry : std::uint8_t { none, input, output };

  /// `on_timer` is to call `check`, then `update`.
  explicit ConnectionTimer(detail::Callback on_timer) noexcept : timer_(on_timer) {}

  /// The client has made progress: the present wait starts again at the next `update`.
  void restart_wait() noexcept { wait_ = Wait::nothing; }
  /// The kernel has taken all that was blocked.
  void restart_output() noexcept { output_blocked_ = false; }

  void update(Wait wait, bool output_blocked, Instant now, const Limits& limits);
  Expiry check(const io::Socket& socket, const Limits& limits) noexcept;
  void stop() noexcept { timer_.stop(); }

 private:
  Instant input_deadline(const Limits& limits) const noexcept;

  detail::Timer timer_;
  Instant waiting_since_;
  Instant blocked_since_;
  std::size_t unacknowledged_ = 0;
  Wait wait_ = Wait::nothing;
  bool output_blocked_ = false;
};

}  // namespace sluice::http
