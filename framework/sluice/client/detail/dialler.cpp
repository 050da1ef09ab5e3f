#include <sluice/client/detail/dialler.hpp>

#include <sluice/client/detail/default_tls.hpp>
#include <sluice/http/http1/client_connection.hpp>
#include <sluice/http/http2/client_session.hpp>
#include <sluice/io/tls_session.hpp>

namespace sluice::detail {

Dialler::Dialler(const DialPlan& plan, Dialler::Events& events) : plan_(plan), events_(events) {
  // Started first, so that it is this timer and not the connector's that reports a time-out.
  limit_.start(plan.timeout);
  io::Connector::Events& self = *this;
  connector_.emplace(plan.host, plan.port, plan.timeout, self);
}

void Dialler::stop() noexcept {
  limit_.stop();
  connector_.reset();
  awaited_tls_.dispose();
  if (socket_) socket_->close();
}

void Dialler::on_connected(io::Descriptor connected) noexcept {
  io::Socket::Events& self = *this;
  socket_.emplace(std::move(connected), self);
  if (!socket_->is_open()) return on_broken();
  if (!plan_.is_secure) return hand_over();
  if (plan_.tls) return shake_hands(*plan_.tls);
  awaited_tls_ = default_tls().subscribe([this](const io::TlsContext& tls) { shake_hands(tls); },
                                         [this](const Error& error) { fail({NoConnection::Kind::tls, error.what()}); });
}

void Dialler::shake_hands(const io::TlsContext& tls) noexcept {
  try {
    socket_->start_tls(tls.client_session(plan_.host, plan_.may_multiplex()));
  } catch (const std::exception& refusal) {
    return fail({NoConnection::Kind::tls, refusal.what()});
  }
  if (!socket_->is_open()) on_broken();
}

void Dialler::on_connect_failed(std::string reason) noexcept {
  fail({NoConnection::Kind::unreachable, "cannot connect: " + reason});
}

void Dialler::on_broken() noexcept {
  const std::string_view reason = socket_->tls_failure();
  if (reason.empty()) return on_connect_failed("the server closed the connection at once");
  fail({NoConnection::Kind::tls, "the TLS handshake failed: " + std::string(reason)});
}

void Dialler::on_timeout() noexcept {
  const std::string step = socket_ ? "the TLS handshake" : "connecting";
  fail({NoConnection::Kind::timed_out, step + " took over " + in_milliseconds(plan_.timeout)});
}

void Dialler::hand_over() noexcept {
  const bool multiplexes = plan_.is_secure ? socket_->speaks_http2() : plan_.protocol == HttpProtocol::http2_only;
  if (!multiplexes && plan_.protocol == HttpProtocol::http2_only) {
    return fail({NoConnection::Kind::tls, "the server does not offer HTTP/2"});
  }
  std::unique_ptr<http::ClientConnection> connection;
  if (multiplexes) {
    connection =
        std::make_unique<http::http2::ClientSession>(std::move(*socket_), events_, plan_.max_head, plan_.ping_timeout);
  } else {
    connection = http::open_http1_client(std::move(*socket_), plan_.max_head, events_);
  }
  stop();
  events_.on_dialled(std::move(connection), multiplexes);
}

void Dialler::fail(const NoConnection& failure) noexcept {
  stop();
  events_.on_dial_failed(failure);
}

std::string in_milliseconds(Duration duration) {
  return std::to_string(std::chrono::ceil<std::chrono::milliseconds>(duration).count()) + " ms";
}

}  // namespace sluice::detail
