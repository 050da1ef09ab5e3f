#pragma once

#include <sluice/http/detail/spare_buffers.hpp>
#include <sluice/io/file.hpp>
#include <sluice/io/socket.hpp>
#include <sluice/json/byte_buffer.hpp>
#include <sluice/reactive/detail/timer.hpp>

#include <memory>
#include <string_view>

namespace sluice::http {

/// Schedules a connection's own job, outside the Context of whichever pipeline happened to wake it.
inline void settle_at_end_of_turn(detail::Job& job) noexcept {
  const ContextScope no_context;
  job.schedule_at_end_of_turn();
}

/// A socket with the bytes that wait on each side of it. It holds no memory while nothing waits.
class Transport {
 public:
  /// Unsent bytes past which producers pause: enough to make a write's fixed cost small.
  static constexpr std::size_t output_mark = std::size_t{64} * 1024;
  /// Unconsumed input past which reading pauses.
  static constexpr std::size_t input_mark = std::size_t{64} * 1024;

  /// Takes over an open socket, whose TLS handshake, if any, is done.
  Transport(io::Socket&& socket, io::Socket::Events& events) : socket_(std::move(socket), events) {}

  io::Socket& socket() noexcept { return socket_; }
  const io::Socket& socket() const noexcept { return socket_; }

  /// Why the socket broke.
  std::string failure() const;
  /// Whether that was the peer turning the TLS handshake down, so that it has read nothing.
  bool was_refused() const noexcept;

  /// Where to append. Nothing leaves before `flush`.
  ByteBuffer& output() noexcept {
    if (output_.capacity() == 0) borrow_spare_buffer(output_);
    return output_;
  }
  /// Sends a region after the present output. There is no room, and nothing may be appended, until it has gone.
  void queue_file(const io::FileRegion& region) { file_ = std::make_unique<io::FileRegion>(region); }
  void drop_file() noexcept { file_.reset(); }
  std::size_t unsent() const noexcept { return output_.size() + (blocked_ ? blocked_->size() : 0); }
  /// What is unsent, or sent and not acknowledged. TLS's own bytes count too.
  std::size_t undelivered() const noexcept { return output_.size() + socket_.unacknowledged(); }
  bool has_room() const noexcept { return unsent() < output_mark && !file_; }
  /// Whether the kernel has refused some of the output, and `on_written` is to come.
  bool is_blocked() const noexcept { return blocked_ != nullptr; }
  /// Writes what it can, and returns whether there was anything to write.
  bool flush() noexcept;
  /// To be called from `on_written`.
  void unblock() noexcept { blocked_.reset(); }
  /// Gives an empty buffer's storage back to the loop.
  void release_output() noexcept { return_spare_buffer(output_); }

  /// Input that arrived before it could be used.
  std::string_view held_input() const noexcept {
    return input_ ? input_->bytes.view().substr(input_->used) : std::string_view();
  }
  /// Whether reading has paused. It resumes once all the held input is consumed.
  bool is_input_full() const noexcept { return input_ && input_->bytes.size() >= input_mark; }
  void hold_input(std::string_view bytes);
  void consume_input(std::size_t size) noexcept;
  void drop_input() noexcept { consume_input(held_input().size()); }

 private:
  struct HeldInput {
    ByteBuffer bytes;
    std::size_t used = 0;
  };

  /// Keeps the output where it is until the socket has written it.
  void block() noexcept;
  void send_from_file() noexcept;

  ByteBuffer output_;
  std::unique_ptr<ByteBuffer> blocked_;
  std::unique_ptr<io::FileRegion> file_;
  std::unique_ptr<HeldInput> input_;
  /// Last, so that it closes before the bytes that it is writing are freed.
  io::Socket socket_;
};

}  // namespace sluice::http
