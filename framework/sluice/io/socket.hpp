#pragma once

#include <sluice/io/descriptor.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <string_view>

struct uv_tcp_s;

namespace sluice::io {

class TlsSession;

/// A connected TCP socket on the current loop, with or without TLS. It keeps no buffers.
class Socket {
 public:
  /// Called from the loop, never from inside a call to the socket, and never once it is closed.
  class Events {
   public:
    /// The bytes are valid only during the call.
    virtual void on_data(std::string_view bytes) noexcept = 0;
    /// The peer will send no more. It may still be reading.
    virtual void on_end_of_input() noexcept = 0;
    /// The TLS handshake is done, and writing may begin.
    virtual void on_secured() noexcept {}
    /// The bytes of a write that had to wait are all with the kernel.
    virtual void on_written() noexcept = 0;
    /// The connection failed, and the socket has closed itself.
    virtual void on_broken() noexcept = 0;

   protected:
    ~Events() = default;
  };

  static constexpr std::size_t any_amount = std::numeric_limits<std::uint32_t>::max();

  /// Starts reading.
  Socket(Descriptor connected, Events& events);
  /// Takes over another owner's connection, also inside one of its events. That socket is left closed.
  Socket(Socket&& other, Events& events) noexcept;
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket();

  bool is_open() const noexcept { return handle_ != nullptr; }

  /// Begins the handshake, with any of it that has been read already. A failure closes the socket, except that a
  /// server which has answered its client only ends its output, and drops what it reads from then on.
  void start_tls(std::unique_ptr<TlsSession> session, std::string_view received = {}) noexcept;
  bool is_secure() const noexcept { return secure_ != nullptr; }
  /// Null without TLS.
  const TlsSession* tls() const noexcept;
  /// Whether the handshake chose HTTP/2.
  bool speaks_http2() const noexcept;
  /// Empty unless it was TLS that broke the connection.
  std::string_view tls_failure() const noexcept;
  /// After `on_end_of_input`: whether TLS is on and the peer did not sign off, so that anyone could have ended it.
  bool input_was_cut_short() const noexcept;

  /// Caps the size of each later read, to within a TLS record. Zero pauses reading, and a close by the peer then goes
  /// unnoticed.
  void limit_reads(std::size_t bytes) noexcept;

  /// Returns true if the bytes are done with: the kernel took them all, or the connection has failed. Otherwise they
  /// must last, and nothing more may be written, until `on_written` or `close`. A failure closes the socket, unless
  /// input is still to be read. The events then report that, and its end.
  bool write(std::string_view bytes) noexcept;

  // These two are for a socket without TLS.

  /// Gives the kernel as much of a file as it takes now, and returns how much that was. The pages should be in the
  /// kernel's cache. A failure only sends nothing.
  std::size_t try_send_file(int file, std::uint64_t offset, std::size_t size) noexcept;
  /// A `write` that always waits for `on_written`.
  void write_when_ready(std::string_view bytes) noexcept { queue_write(bytes, {}); }

  /// Bytes that have been written or queued and that the peer has not acknowledged.
  std::size_t unacknowledged() const noexcept;

  /// Tells the peer that nothing more follows. No write may be queued.
  void end_output() noexcept;
  void close() noexcept;
  /// Closes so that the peer sees an error rather than an end.
  void reset() noexcept;

 private:
  struct Secure;

  int descriptor() const noexcept;
  std::size_t queued_bytes() const noexcept;
  std::size_t try_write(std::string_view bytes) noexcept;
  /// After a write has failed with this errno.
  bool leaves_failure_to_reading(int error) noexcept;
  /// Queues `owned`, or else `borrowed`.
  void queue_write(std::string_view borrowed, std::string owned) noexcept;
  void start_reading() noexcept;
  void on_read(std::ptrdiff_t result, const char* bytes) noexcept;
  bool end_is_a_failure() const noexcept;
  void on_input_ended() noexcept;
  void release() noexcept;
  void break_off() noexcept;

  // In socket_tls.cpp
  std::string_view decrypt(std::string_view received) noexcept;
  void on_encrypted(std::string_view received) noexcept;
  bool write_encrypted() noexcept;
  void send_wire() noexcept;
  void on_wire_written() noexcept;
  void close_tls_output() noexcept;

  uv_tcp_s* handle_;
  Events& events_;
  std::unique_ptr<Secure> secure_;
  std::uint32_t read_limit_ = any_amount;
  bool input_ended_ = false;
  /// Whether a write has taken the error that reading would have ended with.
  bool input_cut_off_ = false;
};

}  // namespace sluice::io
