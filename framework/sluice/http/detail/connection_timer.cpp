#include <sluice/http/detail/connection_timer.hpp>

#include <algorithm>

namespace sluice::http {

void ConnectionTimer::update(Wait wait, bool output_blocked, Instant now, const Limits& limits) {
  if (std::exchange(wait_, wait) != wait) waiting_since_ = now;
  if (!std::exchange(output_blocked_, output_blocked) && output_blocked) {
    blocked_since_ = now;
    unacknowledged_ = 0;
  }
  // A slow reader can take minutes to make the socket writable again, so its progress is sampled instead.
  constexpr int samples = 16;
  const Instant next_sample = output_blocked ? detail::after(now, limits.write_timeout / samples) : Instant::max();
  const Instant deadline = std::min(input_deadline(limits), next_sample);
  if (deadline < timer_.deadline()) timer_.start_at(deadline);
}

ConnectionTimer::Expiry ConnectionTimer::check(const io::Socket& socket, const Limits& limits) noexcept {
  const Instant now = detail::now();
  if (output_blocked_) {
    const std::size_t unacknowledged = socket.unacknowledged();
    if (std::exchange(unacknowledged_, unacknowledged) > unacknowledged) blocked_since_ = now;
    if (now >= detail::after(blocked_since_, limits.write_timeout)) return Expiry::output;
  }
  return now >= input_deadline(limits) ? Expiry::input : Expiry::none;
}

Instant ConnectionTimer::input_deadline(const Limits& limits) const noexcept {
  switch (wait_) {
    case Wait::first_byte:
    case Wait::head: return detail::after(waiting_since_, limits.head_timeout);
    case Wait::body: return detail::after(waiting_since_, limits.body_timeout);
    case Wait::next_request: return detail::after(waiting_since_, limits.idle_timeout);
    case Wait::close: return waiting_since_ + time_to_read_last_response;
    case Wait::nothing: break;
  }
  return Instant::max();
}

}  // namespace sluice::http
