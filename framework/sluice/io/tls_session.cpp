#include <sluice/io/tls_session.hpp>

#include <sluice/io/detail/openssl.hpp>

namespace sluice::io {
namespace {

/// As RFC 2253 writes it, with text left as UTF-8.
std::string subject_of(const X509* certificate) {
  const Owned<BIO, BIO_free> text(BIO_new(BIO_s_mem()));
  X509_NAME_print_ex(text.get(), X509_get_subject_name(certificate), 0, XN_FLAG_RFC2253 & ~ASN1_STRFLGS_ESC_MSB);
  char* bytes = nullptr;
  const long size = BIO_get_mem_data(text.get(), &bytes);
  return size > 0 ? std::string(bytes, static_cast<std::size_t>(size)) : std::string();
}

/// Whether an OpenSSL error is one of the peer's alerts that end only a handshake.
bool is_handshake_alert(unsigned long error) {
  if (ERR_GET_LIB(error) != ERR_LIB_SSL) return false;
  switch (ERR_GET_REASON(error) - SSL_AD_REASON_OFFSET) {
    case SSL_AD_HANDSHAKE_FAILURE:
    case SSL_AD_BAD_CERTIFICATE:
    case SSL_AD_UNSUPPORTED_CERTIFICATE:
    case SSL_AD_CERTIFICATE_REVOKED:
    case SSL_AD_CERTIFICATE_EXPIRED:
    case SSL_AD_CERTIFICATE_UNKNOWN:
    case SSL_AD_UNKNOWN_CA:
    case SSL_AD_ACCESS_DENIED:
    case SSL_AD_DECRYPT_ERROR:
    case SSL_AD_CERTIFICATE_REQUIRED: return true;
    default: return false;
  }
}

}  // namespace

// OpenSSL's memory BIOs would copy every byte once more, and keep their largest size for ever.
const BIO_METHOD* TlsSession::wire_method() {
  static const BIO_METHOD* const method = [] {
    BIO_METHOD* made = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "sluice");
    BIO_meth_set_read_ex(made, [](BIO* bio, char* bytes, std::size_t room, std::size_t* size) {
      std::string_view& received = static_cast<TlsSession*>(BIO_get_data(bio))->received_;
      *size = received.copy(bytes, room);
      received.remove_prefix(*size);
      BIO_clear_retry_flags(bio);
      if (*size == 0) BIO_set_retry_read(bio);
      return *size > 0 ? 1 : 0;
    });
    BIO_meth_set_write_ex(made, [](BIO* bio, const char* bytes, std::size_t size, std::size_t* written) {
      static_cast<TlsSession*>(BIO_get_data(bio))->wire_->append(bytes, size);
      *written = size;
      return 1;
    });
    BIO_meth_set_ctrl(made, [](BIO*, int command, long, void*) { return command == BIO_CTRL_FLUSH ? 1L : 0L; });
    return made;
  }();
  return method;
}

TlsSession::TlsSession(SSL* ssl) : ssl_(ssl) {
  BIO* wire = BIO_new(wire_method());
  BIO_set_data(wire, this);
  BIO_set_init(wire, 1);
  SSL_set_bio(ssl_, wire, wire);
}

TlsSession::~TlsSession() { SSL_free(ssl_); }

std::size_t TlsSession::decrypt(std::string_view received, std::span<char> plain, std::string& wire) noexcept {
  received_ = received;
  wire_ = &wire;
  // SSL_get_error would blame this connection for what other code on the thread left behind.
  if (ERR_peek_error() != 0) ERR_clear_error();
  if (state_ == State::handshaking) shake_hands();
  std::size_t filled = 0;
  // Read-ahead is off, and `plain` has room for any record, so OpenSSL holds nothing whole once all is taken.
  while (state_ == State::open && !received_.empty()) {
    std::size_t size = 0;
    const int result = SSL_read_ex(ssl_, plain.data() + filled, plain.size() - filled, &size);
    if (result != 1) {
      note_result(result);
      break;
    }
    filled += size;
  }
  received_ = {};
  return filled;
}

bool TlsSession::encrypt(std::string_view plain, std::string& wire) noexcept {
  if (!has_shaken_hands_ || state_ == State::failed) return false;
  wire_ = &wire;
  std::size_t size = 0;
  if (SSL_write_ex(ssl_, plain.data(), plain.size(), &size) == 1) return true;
  state_ = State::failed;
  failure_ = take_openssl_error();
  return false;
}

void TlsSession::close_output(std::string& wire) noexcept {
  if (!has_shaken_hands_ || state_ == State::failed || (SSL_get_shutdown(ssl_) & SSL_SENT_SHUTDOWN) != 0) return;
  wire_ = &wire;
  if (SSL_shutdown(ssl_) < 0) ERR_clear_error();
}

bool TlsSession::is_server() const noexcept { return SSL_is_server(ssl_) == 1; }

bool TlsSession::speaks_http2() const noexcept {
  const unsigned char* name = nullptr;
  unsigned size = 0;
  SSL_get0_alpn_selected(ssl_, &name, &size);
  return std::string_view(reinterpret_cast<const char*>(name), size) == "h2";
}

void TlsSession::shake_hands() noexcept {
  const int result = SSL_do_handshake(ssl_);
  if (result != 1) return note_result(result);
  state_ = State::open;
  has_shaken_hands_ = true;
  const X509* peer = SSL_get0_peer_certificate(ssl_);
  if (peer != nullptr && is_server()) client_subject_ = std::make_shared<std::string>(subject_of(peer));
}

void TlsSession::note_result(int result) noexcept {
  const int error = SSL_get_error(ssl_, result);
  if (error == SSL_ERROR_WANT_READ) return;
  if (error == SSL_ERROR_ZERO_RETURN && has_shaken_hands_) {
    state_ = State::input_closed;
    return;
  }
  state_ = State::failed;
  was_refused_ = is_handshake_alert(ERR_peek_error());
  failure_ = take_openssl_error();
  if (const long verdict = SSL_get_verify_result(ssl_); verdict != X509_V_OK) {
    failure_.append(": ").append(X509_verify_cert_error_string(verdict));
  }
}

}  // namespace sluice::io
