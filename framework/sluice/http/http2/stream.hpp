#pragma once

#include <sluice/json/byte_buffer.hpp>
#include <sluice/reactive/detail/list.hpp>
#include <sluice/reactive/detail/pool.hpp>
#include <sluice/reactive/duration.hpp>

#include <cstdint>
#include <string_view>

namespace sluice::http::http2 {

class Session;

/// One stream's bytes in both directions, with the flow-control windows as their demand. It belongs to its session
/// until it calls `release`.
class Stream : public detail::Pooled {
 public:
  /// What a peer may send ahead of a reader: enough for several megabytes a second across a continent.
  static constexpr std::int32_t reading_window = 256 * 1024;

  /// A stream's place in one of its session's lists.
  struct Link : detail::ListLink {
    explicit Link(Stream& owner) noexcept : stream(owner) {}

    Stream& stream;
  };

  /// Whether nghttp2 is done with it: it finished, or was reset, or its connection was lost.
  bool is_closed() const noexcept { return closed_; }
  /// Whether this side has given it up.
  bool is_broken_off() const noexcept { return sending_ == Sending::aborting || sending_ == Sending::reset; }

 protected:
  enum class Sending : std::uint8_t {
    not_begun,
    /// A head with no body is queued.
    head_only,
    body,
    last_of_body,
    /// What has been written goes first, and then a reset.
    aborting,
    finished,
    reset,
  };

  Stream(Session& session, std::int32_t id) noexcept;

  // Called from inside nghttp2, so they may only take note.

  /// Returns false to end the connection.
  virtual bool on_field(std::string_view name, std::string_view value) noexcept = 0;
  /// A field with characters that HTTP forbids. Returns false to leave the refusal to nghttp2.
  virtual bool on_bad_field(std::string_view /*name*/, std::string_view /*value*/) noexcept { return false; }
  virtual void on_fields_end() noexcept = 0;

  /// Acts on whatever has happened. Only here may a stream call the layer above.
  virtual void advance() noexcept = 0;
  /// `starved_since_` or `reset_due_` has been set.
  virtual void on_new_deadline() noexcept {}

  /// Has `advance` called this turn.
  void wake() noexcept;
  /// Leaves the session, and is freed after this dispatch. It must be closed.
  void release() noexcept;

  // Sending

  void begin_sending(bool has_body) noexcept;
  ByteBuffer& output() noexcept {
    if (!sender_.linked() || output_.capacity() == 0) [[unlikely]] {
      prepare_output();
    }
    return output_;
  }
  /// The whole body at once.
  void set_output(std::string_view body) noexcept;
  bool has_output_room() noexcept { return unsent() < allowance_ || await_room(); }
  /// Whether `has_output_room` was false and is now true. Asking clears it.
  bool take_room_news() noexcept { return std::exchange(room_returned_, false); }
  void end_output() noexcept;
  void abort_output() noexcept;
  /// Resets the stream now, dropping what is unsent.
  void reset(std::uint32_t error_code) noexcept;

  /// Lets the peer send this many more bytes.
  void grant(std::size_t size) noexcept;

  Session& session_;
  std::int32_t id_;
  /// Why it closed, as an HTTP/2 error code.
  std::uint32_t close_code_ = 0;
  /// Body bytes that have arrived and have not been passed on.
  ByteBuffer input_;
  Instant last_sent_;
  /// The end of time, unless it is starved.
  Instant starved_since_ = Instant::max();
  /// For an aborted body whose last bytes have gone.
  Instant reset_due_ = Instant::max();
  Sending sending_ = Sending::not_begun;
  bool input_ended_ = false;
  /// Whether it closed because its connection did.
  bool lost_ = false;

 private:
  friend class Session;
  friend struct Callbacks;

  /// What it may send before every other stream has had its turn. nghttp2 would send one body to its end first.
  static constexpr std::size_t turn_size = std::size_t{128} * 1024;

  std::size_t unsent() const noexcept { return output_.size() - sent_; }
  bool is_at_end() const noexcept { return sending_ == Sending::last_of_body && unsent() == 0; }
  void join_senders() noexcept;
  void prepare_output() noexcept;
  bool await_room() noexcept;
  void update_allowance(std::int32_t window) noexcept;
  void drop_sent() noexcept;

  // For the session

  void on_closed(std::uint32_t error_code) noexcept;
  void before_sending() noexcept;
  /// `all_taken` is whether everything that their windows and turns allow, from every stream, has gone to the
  /// transport.
  void after_sending(bool all_taken, Instant now) noexcept;

  Link member_{*this};
  Link newsworthy_{*this};
  Link sender_{*this};
  ByteBuffer output_;
  /// How much of `output_` has gone.
  std::size_t sent_ = 0;
  /// Unsent bytes past which its producer pauses.
  std::size_t allowance_ = 0;
  std::size_t turn_left_ = turn_size;
  bool closed_ = false;
  /// Whether nghttp2 was given nothing to send, and must be told when there is more.
  bool deferred_ = false;
  bool progressed_ = false;
  bool room_awaited_ = false;
  bool room_returned_ = false;
};

}  // namespace sluice::http::http2
