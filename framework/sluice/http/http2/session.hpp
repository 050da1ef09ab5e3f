#pragma once

#include <sluice/http/detail/transport.hpp>
#include <sluice/http/http2/stream.hpp>
#include <sluice/reactive/detail/timer.hpp>

#include <initializer_list>
#include <optional>

struct nghttp2_session;

namespace sluice::http::http2 {

/// An HTTP/2 connection as far as it is the same for a server and a client: nghttp2 between a transport and streams.
/// Calls from above only change state and queue frames. `settle`, at the end of the turn, acts on them.
class Session : protected io::Socket::Events {
 public:
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  void on_data(std::string_view bytes) noexcept override;

  nghttp2_session* native() const noexcept { return native_; }
  void settle_later() noexcept {
    if (!settling_.linked()) schedule_settling();
  }

 protected:
  enum class Side : std::uint8_t { client, server };

  struct Setting {
    std::int32_t name;
    std::size_t value;
  };

  Session(io::Socket&& socket, Side side, std::initializer_list<Setting> settings);
  ~Session();

  /// The peer opens a stream. Called from inside nghttp2.
  virtual Stream* accept_stream(std::int32_t /*id*/) noexcept { return nullptr; }
  /// Whether an aborted stream is reset at once, without waiting for the peer to take what it had written.
  virtual bool is_in_a_hurry() const noexcept { return false; }
  /// The streams have acted on all that has happened, and what could be written has been.
  virtual void on_settled(Instant now) noexcept = 0;
  /// The connection cannot go on. This must call `close_socket` and `lose_streams`.
  virtual void on_failed(std::string_view reason) noexcept = 0;

  void on_end_of_input() noexcept override;
  void on_written() noexcept override;
  void on_broken() noexcept override;

  /// Whether nghttp2 has nothing more to read or to write.
  bool is_over() const noexcept;
  /// Whether the peer has yet to acknowledge some of a message that was sent whole.
  bool is_delivering() noexcept;
  void forget_delivered_messages() noexcept;
  /// Has each stream look at its state again this turn.
  void wake_streams() noexcept;
  /// Moves frames to the transport while it has room, and returns whether that was all of them.
  bool take_frames() noexcept;
  void close_socket() noexcept;
  /// Closes the streams, and has each act on that now.
  void lose_streams() noexcept;

  Transport transport_;
  detail::List<Stream::Link> streams_;
  std::size_t stream_count_ = 0;
  bool input_ended_ = false;
  bool has_peer_settings_ = false;
  /// The output since the last message that was sent whole. Nothing once that has been seen to arrive.
  std::optional<std::uint64_t> sent_since_message_end_;
  /// The error code in the peer's GOAWAY.
  std::uint32_t goaway_code_ = 0;

 private:
  friend class Stream;
  friend struct Callbacks;

  void append_output(std::string_view bytes) {
    transport_.output().append(bytes);
    if (sent_since_message_end_) *sent_since_message_end_ += bytes.size();
  }
  void schedule_settling() noexcept;
  void settle() noexcept;
  void advance_streams() noexcept;
  template <class Action>
  void for_each_sender(Action action) noexcept;

  nghttp2_session* native_ = nullptr;
  /// Streams that have something to act on.
  detail::List<Stream::Link> news_;
  /// Streams that have something to send, or wait for room.
  detail::List<Stream::Link> senders_;
  detail::Job settling_{detail::callback<&Session::settle>(this)};
  /// Whether any stream has sent some of its body in this settling.
  bool progressed_ = false;
  bool closed_ = false;
};

}  // namespace sluice::http::http2
