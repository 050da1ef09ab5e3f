#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace support {

/// How a test's client talks to its server. Without TLS, HTTP/2 is by prior knowledge.
struct Protocol {
  /// What SLUICE_TEST_PROTOCOL names: http1 (the default), http1-tls, http2 or http2-tls.
  static Protocol under_test();

  bool http2 = false;
  bool tls = false;
};

/// A blocking connection to a test's own server, whose certificate it does not check.
/// It throws std::runtime_error when nothing has happened for a minute.
class Wire {
 public:
  /// Throws std::system_error if the connection is refused.
  Wire(std::uint16_t port, const std::string& host, int receive_buffer, Protocol protocol);
  Wire(const Wire&) = delete;
  Wire& operator=(const Wire&) = delete;
  ~Wire();

  /// Returns false if the server has closed.
  bool send(std::string_view bytes);
  /// Sends what the kernel takes without waiting, and returns how much that was.
  std::size_t try_send(std::string_view bytes);
  /// Waits for bytes, and appends them. Returns false once the server has closed.
  bool receive(std::string& bytes);
  /// Whether anything has arrived.
  bool has_input() const;

  void half_close() noexcept;
  void close() noexcept;
  /// Closes so that the server sees an error.
  void reset() noexcept;

  /// Whether the connection ended with a reset, or with TLS cut short.
  bool was_reset() const noexcept { return was_reset_; }
  /// The common name in the server's certificate.
  std::string server_name() const;

 private:
  struct Tls;

  void shake_hands(bool http2);
  bool send_raw(std::string_view bytes);
  std::size_t try_send_raw(std::string_view bytes) const;
  bool receive_raw(std::string& bytes);

  int socket_ = -1;
  std::unique_ptr<Tls> tls_;
  bool was_reset_ = false;
};

}  // namespace support
