#include <support/wire.hpp>

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace support {
namespace {

bool is_ready(int socket, short event, int milliseconds) {
  pollfd watched{.fd = socket, .events = event};
  int ready = -1;
  while (ready < 0) ready = poll(&watched, 1, milliseconds);
  return ready > 0;
}

void await(int socket, short event) {
  constexpr int one_minute = 60'000;
  if (!is_ready(socket, event, one_minute)) throw std::runtime_error("the server did nothing for a minute");
}

}  // namespace

Protocol Protocol::under_test() {
  const char* set = std::getenv("SLUICE_TEST_PROTOCOL");
  const std::string_view name = set != nullptr ? set : "http1";
  return {.http2 = name.starts_with("http2"), .tls = name.ends_with("-tls")};
}

/// It works on memory, since OpenSSL's own writes would raise SIGPIPE.
struct Wire::Tls {
  Tls() {
    static SSL_CTX* const context = SSL_CTX_new(TLS_client_method());
    ssl = SSL_new(context);
    SSL_set_bio(ssl, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  }
  Tls(const Tls&) = delete;
  Tls& operator=(const Tls&) = delete;
  ~Tls() { SSL_free(ssl); }

  void feed(std::string_view bytes) const {
    BIO_write(SSL_get_rbio(ssl), bytes.data(), static_cast<int>(bytes.size()));
  }

  /// All that is to be sent.
  std::string& output() {
    char* bytes = nullptr;
    const long size = BIO_get_mem_data(SSL_get_wbio(ssl), &bytes);
    if (size > 0) unsent.append(bytes, static_cast<std::size_t>(size));
    BIO_reset(SSL_get_wbio(ssl));
    return unsent;
  }

  SSL* ssl;
  std::string unsent;
};

Wire::Wire(std::uint16_t port, const std::string& host, int receive_buffer, Protocol protocol) {
  const addrinfo wanted{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(host.c_str(), std::to_string(port).c_str(), &wanted, &found) != 0) {
    throw std::runtime_error(host + " is not a numeric address");
  }
  socket_ = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const int on = 1;
  setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  if (receive_buffer > 0) setsockopt(socket_, SOL_SOCKET, SO_RCVBUF, &receive_buffer, sizeof receive_buffer);
  const int failure = connect(socket_, found->ai_addr, found->ai_addrlen) == 0 ? 0 : errno;
  freeaddrinfo(found);
  try {
    if (failure != 0) throw std::system_error(failure, std::generic_category(), "connect");
    if (protocol.tls) shake_hands(protocol.http2);
  } catch (...) {
    close();
    throw;
  }
}

Wire::~Wire() { close(); }

void Wire::shake_hands(bool http2) {
  tls_ = std::make_unique<Tls>();
  const std::string_view offer = http2 ? "\x02h2" : "\x08http/1.1";
  SSL_set_alpn_protos(tls_->ssl, reinterpret_cast<const unsigned char*>(offer.data()), offer.size());
  for (int result = 0; result != 1;) {
    ERR_clear_error();
    result = SSL_connect(tls_->ssl);
    std::string answer;
    const bool goes_on = result == 1 || SSL_get_error(tls_->ssl, result) == SSL_ERROR_WANT_READ;
    if (!goes_on || !send_raw(std::exchange(tls_->output(), {})) || (result != 1 && !receive_raw(answer))) {
      throw std::system_error(ECONNREFUSED, std::generic_category(), "the TLS handshake");
    }
    tls_->feed(answer);
  }
}

std::string Wire::server_name() const {
  char name[256] = "";
  X509_NAME_get_text_by_NID(X509_get_subject_name(SSL_get0_peer_certificate(tls_->ssl)), NID_commonName, name,
                            sizeof name);
  return name;
}

bool Wire::send(std::string_view bytes) {
  if (!tls_) return send_raw(bytes);
  if (!bytes.empty()) SSL_write(tls_->ssl, bytes.data(), static_cast<int>(bytes.size()));
  return send_raw(std::exchange(tls_->output(), {}));
}

std::size_t Wire::try_send(std::string_view bytes) {
  if (!tls_) return try_send_raw(bytes);
  const auto flush = [this] { return tls_->unsent.erase(0, try_send_raw(tls_->output())).empty(); };
  if (!flush()) return 0;
  const int size = static_cast<int>(std::min<std::size_t>(bytes.size(), 65536));
  SSL_write(tls_->ssl, bytes.data(), size);
  flush();
  return static_cast<std::size_t>(size);
}

bool Wire::receive(std::string& bytes) {
  if (!tls_) return receive_raw(bytes);
  const std::size_t before = bytes.size();
  for (;;) {
    char plain[16384];
    ERR_clear_error();
    int size = 0;
    while ((size = SSL_read(tls_->ssl, plain, sizeof plain)) > 0) bytes.append(plain, static_cast<std::size_t>(size));
    if (bytes.size() > before) return true;
    const int error = SSL_get_error(tls_->ssl, size);
    if (error == SSL_ERROR_ZERO_RETURN) return false;
    if (error != SSL_ERROR_WANT_READ) throw std::runtime_error("the server's TLS is broken");
    std::string encrypted;
    if (!receive_raw(encrypted)) {
      was_reset_ = true;
      return false;
    }
    tls_->feed(encrypted);
  }
}

bool Wire::has_input() const {
  if (!tls_) return is_ready(socket_, POLLIN, 0);
  // A session ticket is not input.
  char encrypted[65536];
  const ssize_t size = recv(socket_, encrypted, sizeof encrypted, MSG_DONTWAIT);
  if (size == 0 || (size < 0 && errno != EAGAIN)) return true;
  if (size > 0) tls_->feed({encrypted, static_cast<std::size_t>(size)});
  ERR_clear_error();
  const int result = SSL_peek(tls_->ssl, encrypted, 1);
  return result > 0 || SSL_get_error(tls_->ssl, result) != SSL_ERROR_WANT_READ;
}

void Wire::half_close() noexcept { shutdown(socket_, SHUT_WR); }

void Wire::close() noexcept {
  if (socket_ >= 0) ::close(std::exchange(socket_, -1));
}

void Wire::reset() noexcept {
  const linger at_once{.l_onoff = 1, .l_linger = 0};
  setsockopt(socket_, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
  close();
}

bool Wire::send_raw(std::string_view bytes) {
  while (!bytes.empty()) {
    await(socket_, POLLOUT);
    const std::size_t sent = try_send_raw(bytes);
    if (sent == 0 && errno != EAGAIN) {
      was_reset_ = true;
      return false;
    }
    bytes.remove_prefix(sent);
  }
  return true;
}

std::size_t Wire::try_send_raw(std::string_view bytes) const {
  return static_cast<std::size_t>(
      std::max<ssize_t>(0, ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT)));
}

bool Wire::receive_raw(std::string& bytes) {
  await(socket_, POLLIN);
  char received[65536];
  const ssize_t size = recv(socket_, received, sizeof received, 0);
  if (size < 0) was_reset_ = true;
  if (size > 0) bytes.append(received, static_cast<std::size_t>(size));
  return size > 0;
}

}  // namespace support
