#pragma once

#include <sluice/http/connection.hpp>
#include <sluice/http/detail/connection_timer.hpp>
#include <sluice/http/http2/session.hpp>

namespace sluice::http::http2 {

/// An HTTP/2 connection from a client: its time-outs, and how it ends.
class ServerSession final : public Connection, public Session {
 public:
  ServerSession(io::Socket&& socket, const io::Address& peer, ConnectionHost& host);

  void on_data(std::string_view bytes) noexcept override;
  void shut_down() noexcept override;
  void cut_off() noexcept override;

 private:
  friend class ServerStream;

  enum class State : std::uint8_t {
    open,
    /// A last GOAWAY is on its way out.
    terminating,
    /// Our side has ended. Input to a closed socket would destroy the last responses, and a client sends frames as it
    /// reads, so it gets the time to take them and a moment more.
    lingering,
    closed,
  };

  // Session
  Stream* accept_stream(std::int32_t id) noexcept override;
  bool is_in_a_hurry() const noexcept override { return shutting_down_; }
  void on_settled(Instant now) noexcept override;
  void on_failed(std::string_view reason) noexcept override;
  void on_written() noexcept override;

  /// A request's head has arrived, or never will.
  void on_head_over() noexcept;
  bool any_stream(bool (*matches)(const Stream&)) const noexcept;
  void end_if_finished() noexcept;
  ConnectionTimer::Wait waiting_for() const noexcept;
  void on_timer() noexcept;
  void close() noexcept;

  ConnectionHost& host_;
  const Limits& limits_ = host_.limits();
  const io::Address peer_;
  ConnectionTimer timer_{detail::callback<&ServerSession::on_timer>(this)};
  std::size_t heads_arriving_ = 0;
  /// Requests that are being served, whether or not their streams are still open.
  std::size_t exchanges_ = 0;
  State state_ = State::open;
  bool shutting_down_ = false;
};

}  // namespace sluice::http::http2
