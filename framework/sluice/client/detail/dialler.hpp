#pragma once

#include <sluice/client/settings.hpp>
#include <sluice/http/client_connection.hpp>
#include <sluice/io/connector.hpp>
#include <sluice/io/socket.hpp>
#include <sluice/reactive/disposable.hpp>

#include <memory>
#include <optional>

namespace sluice::detail {

/// Where and how to connect.
struct DialPlan {
  /// Whether a connection may turn out to speak HTTP/2.
  bool may_multiplex() const noexcept {
    return protocol == HttpProtocol::http2_only || (protocol == HttpProtocol::negotiated && is_secure);
  }

  std::string host;
  std::uint16_t port;
  bool is_secure;
  /// Nothing stands for `default_tls`.
  std::optional<io::TlsContext> tls;
  HttpProtocol protocol;
  Duration timeout;
  Duration ping_timeout;
  std::size_t max_head;
};

/// Why a call got no connection.
struct NoConnection {
  enum class Kind : std::uint8_t { unreachable, tls, timed_out, shutting_down };

  Kind kind;
  std::string reason;
};

/// One attempt to open a connection: TCP, then any TLS, then the protocol that was chosen.
/// Its owner frees it through `Worker::retire`.
class Dialler final : public Pooled, private io::Connector::Events, private io::Socket::Events {
 public:
  /// One of the two is called, once, and never from inside the constructor. The rest are the new connection's.
  class Events : public http::ClientConnection::Events {
   public:
    virtual void on_dialled(std::unique_ptr<http::ClientConnection> connection, bool multiplexes) noexcept = 0;
    virtual void on_dial_failed(const NoConnection& failure) noexcept = 0;

   protected:
    ~Events() = default;
  };

  /// The plan must last until it has ended or is stopped.
  Dialler(const DialPlan& plan, Dialler::Events& events);

  void stop() noexcept;

 private:
  void on_connected(io::Descriptor connected) noexcept override;
  void on_connect_failed(std::string reason) noexcept override;
  void on_secured() noexcept override { hand_over(); }
  void on_data(std::string_view /*bytes*/) noexcept override { on_broken(); }
  void on_end_of_input() noexcept override { on_broken(); }
  void on_written() noexcept override {}
  void on_broken() noexcept override;

  void shake_hands(const io::TlsContext& tls) noexcept;
  void on_timeout() noexcept;
  void hand_over() noexcept;
  void fail(const NoConnection& failure) noexcept;

  const DialPlan& plan_;
  Dialler::Events& events_;
  Timer limit_{callback<&Dialler::on_timeout>(this)};
  std::optional<io::Connector> connector_;
  std::optional<io::Socket> socket_;
  Disposable awaited_tls_;
};

/// As in `250 ms`.
std::string in_milliseconds(Duration duration);

}  // namespace sluice::detail
