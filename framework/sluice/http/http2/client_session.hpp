#pragma once

#include <sluice/http/client_connection.hpp>
#include <sluice/http/http2/session.hpp>

namespace sluice::http::http2 {

/// An HTTP/2 connection to a server, which carries many calls at once.
class ClientSession final : public ClientConnection, public Session {
 public:
  /// `max_head` bounds each response's headers. Once a call has been given up unanswered, the server has
  /// `ping_timeout` to show that it is there.
  ClientSession(io::Socket&& socket, ClientConnection::Events& events, std::size_t max_head, Duration ping_timeout);

  std::size_t capacity() const noexcept override;
  bool knows_capacity() const noexcept override { return has_peer_settings_; }
  bool is_idle() const noexcept override { return calls_ == 0; }
  ClientExchange& start(const CallHead& head, Caller& caller) noexcept override;
  void close() noexcept override;

 private:
  friend class ClientStream;

  // Session
  void on_data(std::string_view bytes) noexcept override;
  void on_settled(Instant now) noexcept override;
  void on_failed(std::string_view reason) noexcept override;

  std::size_t most_calls() const noexcept;
  void on_call_ended() noexcept;
  void on_call_cancelled(bool was_unanswered) noexcept;
  void on_silence() noexcept { on_failed("the server stopped answering on this connection"); }

  ClientConnection::Events& events_;
  const std::size_t max_head_;
  const Duration ping_timeout_;
  std::size_t calls_ = 0;
  /// What `most_calls` was when the owner last heard, or zero before the server's settings.
  std::size_t reported_most_ = 0;
  /// Why it closed, once it has.
  std::string failure_;
  detail::Timer silence_{detail::callback<&ClientSession::on_silence>(this)};
  bool has_answered_ = false;
  bool owes_report_ = false;
};

}  // namespace sluice::http::http2
