#include <sluice/http/http1/server_connection.hpp>
#include <sluice/http/http2/server_session.hpp>
#include <sluice/io/tls_session.hpp>
#include <sluice/reactive/detail/worker.hpp>
#include <sluice/reactive/logging.hpp>

namespace sluice::http {
namespace {

/// A connection until its protocol is known. It then hands its socket over and leaves.
class NewConnection final : public Connection, private io::Socket::Events {
 public:
  NewConnection(io::Descriptor socket, const io::Address& peer, ConnectionHost& host)
      : host_(host), peer_(peer), socket_(std::move(socket), *this) {
    timer_.start(socket_.is_open() ? host.limits().head_timeout : Duration::zero());
  }

  void shut_down() noexcept override { timer_.start(Duration::zero()); }
  void cut_off() noexcept override { close(); }

 private:
  void on_data(std::string_view bytes) noexcept override {
    if (host_.is_stopping() || is_refused_) return;
    if (const io::TlsContext* tls = host_.tls()) return start_tls(*tls, bytes);
    constexpr std::string_view http2_opening = "PRI * HTTP/2.0\r\n";
    if (!opening_.empty()) bytes = opening_.append(bytes);
    if (bytes.starts_with(http2_opening)) return hand_over<http2::ServerSession>(bytes);
    if (!http2_opening.starts_with(bytes)) return hand_over<ServerConnection>(bytes);
    if (opening_.empty()) opening_ = bytes;
  }

  void on_secured() noexcept override {
    if (host_.is_stopping()) return;
    if (socket_.speaks_http2()) return hand_over<http2::ServerSession>({});
    hand_over<ServerConnection>({});
  }

  void on_end_of_input() noexcept override { close(); }
  void on_written() noexcept override {}
  void on_broken() noexcept override { close(); }

  void start_tls(const io::TlsContext& tls, std::string_view bytes) noexcept {
    if (bytes.front() >= 'A' && bytes.front() <= 'Z') {
      socket_.write(
          "HTTP/1.1 400 Bad Request\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\n"
          "This port speaks TLS: use https://\n");
      // Closing with the request unread would destroy the answer.
      is_refused_ = true;
      return socket_.end_output();
    }
    detail::call_or_drop_error([&] { socket_.start_tls(tls.server_session(), bytes); });
    if (!socket_.is_open() || socket_.tls() == nullptr) close();
  }

  template <class Protocol>
  void hand_over(std::string_view received) noexcept {
    auto* successor = new Protocol(std::move(socket_), peer_, host_);
    host_.on_connection_replaced(*successor);
    leave();
    if (!received.empty()) successor->on_data(received);
  }

  void close() noexcept {
    if (!socket_.tls_failure().empty()) {
      logging::debug("TLS with " + peer_.to_string() + " failed: " + std::string(socket_.tls_failure()));
    }
    socket_.close();
    leave();
    host_.on_connection_closed();
  }

  void leave() noexcept {
    timer_.stop();
    unlink();
    detail::Worker::current().retire(this);
  }

  ConnectionHost& host_;
  const io::Address peer_;
  io::Socket socket_;
  /// The first bytes, while they could begin either protocol.
  std::string opening_;
  detail::Timer timer_{detail::callback<&NewConnection::close>(this)};
  bool is_refused_ = false;
};

}  // namespace

Connection& Connection::open(io::Descriptor socket, const io::Address& peer, ConnectionHost& host) {
  return *new NewConnection(std::move(socket), peer, host);
}

}  // namespace sluice::http
