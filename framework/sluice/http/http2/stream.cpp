#include <sluice/http/http2/stream.hpp>

#include <sluice/http/http2/session.hpp>
#include <sluice/reactive/detail/worker.hpp>

#include <nghttp2/nghttp2.h>

#include <algorithm>

namespace sluice::http::http2 {

Stream::Stream(Session& session, std::int32_t id) noexcept : session_(session), id_(id) {
  session_.streams_.push_back(member_);
  ++session_.stream_count_;
}

void Stream::wake() noexcept {
  session_.news_.push_back(newsworthy_);
  session_.settle_later();
}

void Stream::release() noexcept {
  if (!member_.linked()) return;
  member_.unlink();
  newsworthy_.unlink();
  sender_.unlink();
  --session_.stream_count_;
  output_.clear();
  return_spare_buffer(output_);
  detail::Worker::current().retire(this);
}

void Stream::begin_sending(bool has_body) noexcept {
  sending_ = has_body ? Sending::body : Sending::head_only;
  join_senders();
}

void Stream::set_output(std::string_view body) noexcept {
  output().append(body);
  sending_ = Sending::last_of_body;
}

void Stream::end_output() noexcept {
  if (sending_ != Sending::body) return;
  sending_ = Sending::last_of_body;
  join_senders();
}

void Stream::abort_output() noexcept {
  if (sending_ != Sending::body) return reset(NGHTTP2_INTERNAL_ERROR);
  sending_ = Sending::aborting;
  join_senders();
}

void Stream::reset(std::uint32_t error_code) noexcept {
  if (std::exchange(sending_, Sending::reset) == Sending::reset || closed_) return;
  sender_.unlink();
  starved_since_ = reset_due_ = Instant::max();
  nghttp2_submit_rst_stream(session_.native(), NGHTTP2_FLAG_NONE, id_, error_code);
  session_.settle_later();
}

void Stream::grant(std::size_t size) noexcept {
  if (closed_ || input_ended_) return;
  nghttp2_session_consume_stream(session_.native(), id_, size);
  session_.settle_later();
}

void Stream::join_senders() noexcept {
  if (closed_ || sending_ == Sending::reset) return;
  if (!sender_.linked()) session_.senders_.push_back(sender_);
  session_.settle_later();
}

void Stream::prepare_output() noexcept {
  if (output_.capacity() == 0) borrow_spare_buffer(output_);
  join_senders();
}

bool Stream::await_room() noexcept {
  if (closed_ || sending_ == Sending::reset) return false;
  if (sending_ == Sending::head_only) return true;
  if (!room_awaited_) {
    // A request's window is not known until its head has left.
    update_allowance(nghttp2_session_get_stream_remote_window_size(session_.native(), id_));
    if (unsent() < allowance_) return true;
  }
  room_awaited_ = true;
  join_senders();
  return false;
}

void Stream::update_allowance(std::int32_t window) noexcept {
  // Many streams share one write, so each needs less to keep the socket busy.
  constexpr std::size_t least = std::size_t{8} * 1024;
  const std::size_t share =
      std::clamp(4 * Transport::output_mark / session_.stream_count_, least, Transport::output_mark);
  allowance_ = std::min(share, static_cast<std::size_t>(std::max(window, 0)));
}

void Stream::drop_sent() noexcept {
  if (sent_ < unsent()) return;
  if (unsent() > 0) std::memmove(output_.data(), output_.data() + sent_, unsent());
  output_.truncate(unsent());
  sent_ = 0;
  return_spare_buffer(output_);
}

void Stream::on_closed(std::uint32_t error_code) noexcept {
  closed_ = true;
  close_code_ = error_code;
  allowance_ = 0;
  starved_since_ = reset_due_ = Instant::max();
  sender_.unlink();
  session_.news_.push_back(newsworthy_);
}

void Stream::before_sending() noexcept {
  if (!deferred_ || (std::min(unsent(), turn_left_) == 0 && !is_at_end())) return;
  deferred_ = false;
  nghttp2_session_resume_data(session_.native(), id_);
}

// A stream gets more room and another turn only once every other has sent what it could, so none can starve the rest,
// whichever order nghttp2 serves them in.
void Stream::after_sending(bool all_taken, Instant now) noexcept {
  drop_sent();
  if (std::exchange(progressed_, false)) {
    last_sent_ = now;
    starved_since_ = Instant::max();
  }
  if (sending_ == Sending::aborting && session_.is_in_a_hurry()) return reset(NGHTTP2_INTERNAL_ERROR);
  if (sending_ == Sending::aborting && all_taken && unsent() == 0) {
    // Chromium drops the bytes that a reset follows closely, such as the event that tells of the failure.
    constexpr Duration time_to_read = std::chrono::milliseconds(50);
    sender_.unlink();
    starved_since_ = Instant::max();
    reset_due_ = last_sent_ + time_to_read;
    return on_new_deadline();
  }
  if (sending_ == Sending::head_only && !all_taken) return;
  if (sending_ == Sending::head_only || sending_ == Sending::finished) {
    sending_ = Sending::finished;
    sender_.unlink();
    return session_.news_.push_back(newsworthy_);
  }

  const std::int32_t window = nghttp2_session_get_stream_remote_window_size(session_.native(), id_);
  const bool is_shut = window <= 0 || nghttp2_session_get_remote_window_size(session_.native()) <= 0;
  const bool has_more = unsent() > 0 || room_awaited_ || sending_ == Sending::last_of_body;
  update_allowance(window);
  if (has_more && is_shut) {
    // An update to its own window brings it back.
    if (window == 0 && sending_ != Sending::aborting) sender_.unlink();
    // Waiting behind other streams for the connection's window is not a stall.
    starved_since_ = window > 0 && session_.progressed_ ? now : std::min(starved_since_, now);
    return on_new_deadline();
  }
  starved_since_ = Instant::max();
  if (!all_taken) return;
  // It goes on in the loop's next turn, so that sources which have just been given room can fill it first.
  if (std::exchange(turn_left_, turn_size) == 0 && unsent() > 0) return session_.settling_.schedule();
  sender_.unlink();
  if (!std::exchange(room_awaited_, false)) return;
  room_returned_ = true;
  session_.news_.push_back(newsworthy_);
}

}  // namespace sluice::http::http2
