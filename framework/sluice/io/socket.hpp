#pragma once

#include <sluice/io/descriptor.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>

struct uv_tcp_s;

namespace sluice::io {

/// A connected TCP socket on the current loop. It keeps no buffers.
class Socket {
 public:
  /// Called from the loop, never from inside a call to the socket, and never once it is closed.
  class Events {
   public:
    /// The bytes are valid only during the call.
    virtual void on_data(std::string_view bytes) noexcept = 0;
    /// The peer will send no more. It may still be reading.
    virtual void on_end_of_input() noexcept = 0;
    /// The bytes given to `write_when_ready` are all with the kernel.
    virtual void on_written() noexcept = 0;
    /// The connection failed, and the socket has closed itself.
    virtual void on_broken() noexcept = 0;

   protected:
    ~Events() = default;
  };

  static constexpr std::size_t any_amount = std::numeric_limits<std::uint32_t>::max();

  /// Starts reading.
  Socket(Descriptor connected, Events& events);
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket() { close(); }

  bool is_open() const noexcept { return handle_ != nullptr; }

  /// Caps the size of each later read. Zero pauses reading, and a close by the peer then goes unnoticed.
  void limit_reads(std::size_t bytes) noexcept;

  /// Gives the kernel as much as it takes now, and returns how much that was. A failure closes the socket.
  std::size_t try_write(std::string_view bytes) noexcept;
  /// The same from a file, whose pages should be in the kernel's cache. A failure only sends nothing.
  std::size_t try_send_file(int file, std::uint64_t offset, std::size_t size) noexcept;
  /// Writes the bytes as room appears, one such write at a time. They must last until `on_written` or `close`.
  void write_when_ready(std::string_view bytes) noexcept;
  /// Bytes that have been written or queued and that the peer has not acknowledged.
  std::size_t unacknowledged() const noexcept;

  /// Tells the peer that nothing more follows. No write may be queued.
  void end_output() noexcept;
  void close() noexcept;
  /// Closes so that the peer sees an error rather than an end.
  void reset() noexcept;

 private:
  int descriptor() const noexcept;
  void start_reading() noexcept;
  void on_read(std::ptrdiff_t result, const char* bytes) noexcept;
  void break_off() noexcept;

  uv_tcp_s* handle_;
  Events& events_;
  std::uint32_t read_limit_ = any_amount;
  bool input_ended_ = false;
};

}  // namespace sluice::io
