#include <sluice/http/http2/server_session.hpp>

#include <sluice/http/http2/server_stream.hpp>
#include <sluice/reactive/detail/worker.hpp>
#include <sluice/reactive/logging.hpp>

#include <nghttp2/nghttp2.h>

namespace sluice::http::http2 {

ServerSession::ServerSession(io::Socket&& socket, const io::Address& peer, ConnectionHost& host)
    : Session(std::move(socket), Side::server,
              {{NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, host.limits().max_streams},
               {NGHTTP2_SETTINGS_MAX_HEADER_LIST_SIZE, host.limits().max_head}}),
      host_(host),
      peer_(peer) {}

void ServerSession::on_data(std::string_view bytes) noexcept {
  if (state_ != State::lingering) Session::on_data(bytes);
}

void ServerSession::shut_down() noexcept {
  shutting_down_ = true;
  if (state_ != State::open) return;
  forget_delivered_messages();
  // The client may send again, elsewhere, any request after this one.
  const std::int32_t last_served = nghttp2_session_get_last_proc_stream_id(native());
  nghttp2_submit_goaway(native(), NGHTTP2_FLAG_NONE, last_served, NGHTTP2_NO_ERROR, nullptr, 0);
  wake_streams();
  settle_later();
}

void ServerSession::cut_off() noexcept {
  transport_.socket().reset();
  close();
}

Stream* ServerSession::accept_stream(std::int32_t id) noexcept { return new ServerStream(*this, id); }

void ServerSession::on_head_over() noexcept {
  --heads_arriving_;
  timer_.restart_wait();
}

void ServerSession::on_written() noexcept {
  timer_.restart_output();
  Session::on_written();
}

void ServerSession::on_failed(std::string_view reason) noexcept {
  logging::debug("the connection from " + peer_.to_string() + " ended: " + std::string(reason));
  close();
}

void ServerSession::on_settled(Instant now) noexcept {
  end_if_finished();
  if (state_ == State::closed) return;
  const bool is_draining = state_ == State::lingering && is_delivering();
  const ConnectionTimer::Wait wait = is_draining ? ConnectionTimer::Wait::nothing : waiting_for();
  timer_.update(wait, is_draining || transport_.is_blocked(), now, limits_);
}

bool ServerSession::any_stream(bool (*matches)(const Stream&)) const noexcept {
  for (const auto* link = streams_.front(); link != nullptr; link = streams_.after(*link)) {
    if (matches(link->stream)) return true;
  }
  return false;
}

void ServerSession::end_if_finished() noexcept {
  if (input_ended_) return close();
  if (state_ == State::lingering) return;
  if (transport_.unsent() > 0) {
    // A stopping server does not wait for a client to take the rest of responses that are broken anyway.
    const auto is_wanted = [](const Stream& stream) { return !stream.is_broken_off(); };
    if (shutting_down_ && !any_stream(is_wanted) && !is_delivering()) close();
    return;
  }
  if (!is_over()) return;
  // Streams that are still open were cut off by an error. Closed ones are waiting for their handlers.
  if (stream_count_ > 0 && !any_stream([](const Stream& stream) { return !stream.is_closed(); })) return;
  if (shutting_down_ && !sent_since_message_end_ && transport_.undelivered() == 0) return close();
  state_ = State::lingering;
  lose_streams();
  transport_.socket().end_output();
}

ConnectionTimer::Wait ServerSession::waiting_for() const noexcept {
  using Wait = ConnectionTimer::Wait;
  if (state_ != State::open) return state_ == State::lingering ? Wait::close : Wait::nothing;
  if (!has_peer_settings_ || heads_arriving_ > 0) return Wait::head;
  return stream_count_ == 0 && !transport_.is_blocked() ? Wait::next_request : Wait::nothing;
}

void ServerSession::on_timer() noexcept {
  const ConnectionTimer::Expiry expiry = timer_.check(transport_.socket(), limits_);
  if (expiry == ConnectionTimer::Expiry::output) return cut_off();
  if (expiry == ConnectionTimer::Expiry::input) {
    if (state_ == State::lingering) return close();
    // Nothing else can be read until a head is complete, so a stalled one ends its neighbours too.
    const bool is_idle = waiting_for() == ConnectionTimer::Wait::next_request;
    state_ = State::terminating;
    nghttp2_session_terminate_session(native(), is_idle ? NGHTTP2_NO_ERROR : NGHTTP2_PROTOCOL_ERROR);
  }
  settle_later();
}

void ServerSession::close() noexcept {
  if (std::exchange(state_, State::closed) == State::closed) return;
  close_socket();
  lose_streams();
  timer_.stop();
  unlink();
  detail::Worker::current().retire(this);
  host_.on_connection_closed();
}

}  // namespace sluice::http::http2
