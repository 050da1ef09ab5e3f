// What a Socket does differently once TLS has started.
#include <sluice/io/detail/secure_socket.hpp>

#include <sluice/io/detail/uv.hpp>

#include <vector>

namespace sluice::io {
namespace {

/// Encrypted at a time, so that a large write is never held twice. A little over what connections write at once.
constexpr std::size_t tls_piece = std::size_t{128} * 1024;

// Shared by the thread's sockets, and holding nothing between calls.
thread_local std::string tls_wire;
thread_local std::vector<char> tls_plain;

}  // namespace

void Socket::start_tls(std::unique_ptr<TlsSession> session, std::string_view received) noexcept {
  secure_ = std::make_unique<Secure>(std::move(session));
  if (!is_open()) return;
  // No handshake can finish before this side has spoken, so there is no data yet.
  decrypt(received);
  if (secure_->session->state() == TlsSession::State::failed) close();
}

const TlsSession* Socket::tls() const noexcept { return secure_ ? secure_->session.get() : nullptr; }

bool Socket::speaks_http2() const noexcept { return secure_ && secure_->session->speaks_http2(); }

std::string_view Socket::tls_failure() const noexcept {
  return secure_ ? secure_->session->failure() : std::string_view();
}

bool Socket::input_was_cut_short() const noexcept {
  return secure_ && secure_->session->state() != TlsSession::State::input_closed;
}

std::string_view Socket::decrypt(std::string_view received) noexcept {
  const std::size_t room = received.size() + TlsSession::record_size;
  if (tls_plain.size() < room) tls_plain.resize(room);
  const std::size_t size = secure_->session->decrypt(received, tls_plain, tls_wire);
  send_wire();
  return {tls_plain.data(), size};
}

// An event may close the socket, destroy it or hand it to a new owner, so it is looked up afresh after each.
void Socket::on_encrypted(std::string_view received) noexcept {
  const uv_tcp_t* const handle = handle_;
  const bool was_secured = secure_->session->has_shaken_hands();
  const std::string_view plain = decrypt(received);
  if (!is_open()) return break_off();
  const TlsSession::State state = secure_->session->state();
  // In TLS 1.3 the client is already sending its request, and closing now would destroy the alert that tells it why.
  if (state == TlsSession::State::failed && !secure_->session->has_shaken_hands() && secure_->session->is_server()) {
    return end_output();
  }
  const auto owner = [handle] { return static_cast<Socket*>(handle->data); };

  if (!was_secured && secure_->session->has_shaken_hands()) events_.on_secured();
  if (owner() != nullptr && !plain.empty()) owner()->events_.on_data(plain);
  if (owner() == nullptr) return;
  if (state == TlsSession::State::failed) return owner()->break_off();
  if (state == TlsSession::State::input_closed) owner()->on_input_ended();
}

bool Socket::write_encrypted() noexcept {
  Secure& secure = *secure_;
  while (is_open() && secure.queued_writes == 0 && !secure.unencrypted.empty()) {
    const std::string_view piece = secure.unencrypted.substr(0, tls_piece);
    secure.unencrypted.remove_prefix(piece.size());
    const bool encrypted = secure.session->encrypt(piece, tls_wire);
    send_wire();
    if (!encrypted) close();
  }
  secure.owes_written = is_open() && secure.queued_writes > 0;
  return !secure.owes_written;
}

void Socket::send_wire() noexcept {
  if (tls_wire.empty()) return;
  const std::string_view rest = std::string_view(tls_wire).substr(try_write(tls_wire));
  std::string kept(rest);
  tls_wire.clear();
  if (kept.empty() || !is_open()) return;
  // Only answers to the peer's own TLS messages can pile up, when it sends them and never reads.
  if (queued_bytes() > 2 * tls_piece) return reset();
  ++secure_->queued_writes;
  queue_write({}, std::move(kept));
}

void Socket::on_wire_written() noexcept {
  Secure& secure = *secure_;
  if (--secure.queued_writes > 0) return;
  if (secure.ends_when_written) return end_output();
  if (!secure.owes_written || !write_encrypted()) return;
  if (!is_open()) return break_off();
  events_.on_written();
}

void Socket::close_tls_output() noexcept {
  // With some of the data unsent, the peer must not be told that it has had everything.
  if (secure_->owes_written) return;
  secure_->session->close_output(tls_wire);
  send_wire();
}

}  // namespace sluice::io
