#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

struct ssl_st;
struct bio_method_st;

namespace sluice::io {

/// One TLS connection's ciphers, with no socket: bytes go in, and bytes for the peer are appended to `wire`.
/// While no record is half read, it keeps no buffers.
class TlsSession {
 public:
  enum class State : std::uint8_t {
    handshaking,
    open,
    /// The peer has said that it will send no more.
    input_closed,
    failed,
  };

  /// The most that one record holds. `decrypt` gives at most this much more than it is given.
  static constexpr std::size_t record_size = std::size_t{16} * 1024;

  /// Takes ownership. Sessions come from a TlsContext.
  explicit TlsSession(ssl_st* ssl);
  TlsSession(const TlsSession&) = delete;
  TlsSession& operator=(const TlsSession&) = delete;
  ~TlsSession();

  /// Takes all of `received`, for the handshake and then as data. Returns how much of `plain` it filled.
  std::size_t decrypt(std::string_view received, std::span<char> plain, std::string& wire) noexcept;
  /// For after the handshake. Returns whether it could.
  bool encrypt(std::string_view plain, std::string& wire) noexcept;
  /// Tells the peer that nothing was cut off. It does nothing the second time, or if there is no working connection.
  void close_output(std::string& wire) noexcept;

  State state() const noexcept { return state_; }
  bool has_shaken_hands() const noexcept { return has_shaken_hands_; }
  /// Empty unless it has failed.
  const std::string& failure() const noexcept { return failure_; }
  /// Whether the peer turned the handshake down. In TLS 1.3 a client hears that its certificate is refused only after
  /// it has shaken hands.
  bool was_refused() const noexcept { return was_refused_; }
  bool is_server() const noexcept;
  bool speaks_http2() const noexcept;
  /// For a server: the subject of the client's verified certificate, or null if it was asked for none.
  const std::shared_ptr<const std::string>& client_subject() const noexcept { return client_subject_; }

 private:
  static const bio_method_st* wire_method();

  void shake_hands() noexcept;
  void note_result(int result) noexcept;

  ssl_st* const ssl_;
  // Valid during a call.
  std::string_view received_;
  std::string* wire_ = nullptr;

  std::string failure_;
  std::shared_ptr<const std::string> client_subject_;
  State state_ = State::handshaking;
  bool has_shaken_hands_ = false;
  bool was_refused_ = false;
};

}  // namespace sluice::io
