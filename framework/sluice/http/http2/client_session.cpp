#include <sluice/http/http2/client_session.hpp>

#include <sluice/http/http2/client_stream.hpp>

#include <nghttp2/nghttp2.h>

#include <algorithm>

namespace sluice::http::http2 {

ClientSession::ClientSession(io::Socket&& socket, ClientConnection::Events& events, std::size_t max_head,
                             Duration ping_timeout)
    : Session(std::move(socket), Side::client,
              {{NGHTTP2_SETTINGS_ENABLE_PUSH, 0},
               {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, Stream::reading_window},
               {NGHTTP2_SETTINGS_MAX_HEADER_LIST_SIZE, max_head}}),
      events_(events),
      max_head_(max_head),
      ping_timeout_(ping_timeout) {}

std::size_t ClientSession::most_calls() const noexcept {
  if (!failure_.empty() || input_ended_ || nghttp2_session_check_request_allowed(native()) == 0) return 0;
  // Calls past a limit that is not yet known would be refused, and a streamed body cannot be sent again.
  if (!has_peer_settings_) return 1;
  // A server need not set a limit.
  constexpr std::size_t most_on_one_connection = 1000;
  return std::min<std::size_t>(nghttp2_session_get_remote_settings(native(), NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS),
                               most_on_one_connection);
}

std::size_t ClientSession::capacity() const noexcept { return std::max(most_calls(), calls_) - calls_; }

ClientExchange& ClientSession::start(const CallHead& head, Caller& caller) noexcept {
  return *new ClientStream(*this, head, caller);
}

void ClientSession::close() noexcept {
  if (!failure_.empty()) return;
  if (is_idle()) {
    nghttp2_session_terminate_session(native(), NGHTTP2_NO_ERROR);
    take_frames();
    transport_.flush();
  }
  on_failed("the connection was closed");
}

void ClientSession::on_data(std::string_view bytes) noexcept {
  silence_.stop();
  Session::on_data(bytes);
}

void ClientSession::on_settled(Instant /*now*/) noexcept {
  if (goaway_code_ != 0 && (input_ended_ || is_over())) {
    return on_failed(std::string("the server ended the connection with ") + nghttp2_http2_strerror(goaway_code_));
  }
  if (is_over()) {
    return on_failed(has_peer_settings_ ? "the server broke HTTP/2's rules" : "the server does not speak HTTP/2");
  }
  if (input_ended_) return on_failed("the server closed the connection");
  const std::size_t most = most_calls();
  if (most == 0 && is_idle()) return close();
  const bool changed = has_peer_settings_ && std::exchange(reported_most_, most) != most;
  if (std::exchange(owes_report_, false) || changed) events_.on_capacity_changed();
}

void ClientSession::on_failed(std::string_view reason) noexcept {
  if (!failure_.empty()) return;
  failure_ = reason;
  silence_.stop();
  close_socket();
  events_.on_closed();
  lose_streams();
}

void ClientSession::on_call_ended() noexcept {
  --calls_;
  if (failure_.empty()) events_.on_capacity_changed();
}

// A time-out ends only its own stream, so a connection that has died in silence would swallow calls for ever.
void ClientSession::on_call_cancelled(bool was_unanswered) noexcept {
  --calls_;
  owes_report_ = true;
  if (!was_unanswered || silence_.running() || !failure_.empty()) return;
  nghttp2_submit_ping(native(), NGHTTP2_FLAG_NONE, nullptr);
  const ContextScope no_context;
  silence_.start(ping_timeout_);
}

}  // namespace sluice::http::http2
