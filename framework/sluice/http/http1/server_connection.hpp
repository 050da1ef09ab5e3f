#pragma once

#include <sluice/http/connection.hpp>
#include <sluice/http/detail/connection_timer.hpp>
#include <sluice/http/detail/transport.hpp>
#include <sluice/http/http1/chunk_writer.hpp>
#include <sluice/http/http1/head_writer.hpp>
#include <sluice/http/http1/request_parser.hpp>

namespace sluice::http {

/// An HTTP/1.1 connection, which is also its one exchange at a time.
/// Calls from above only change state and append output. `settle`, at the end of the turn, acts on them.
class ServerConnection final : public Connection, private Exchange, private io::Socket::Events {
 public:
  ServerConnection(io::Socket&& socket, const io::Address& peer, ConnectionHost& host);

  void on_data(std::string_view bytes) noexcept override;
  void shut_down() noexcept override;
  void cut_off() noexcept override;

 private:
  enum class Reading : std::uint8_t {
    head,
    body,
    /// The request has been read, and later ones wait for its response.
    done,
    /// No more will be parsed, and input is thrown away.
    never,
  };

  enum class Writing : std::uint8_t { idle, owed, streaming, done };

  enum class Ending : std::uint8_t {
    keep_alive,
    after_response,
    /// With a reset, once the output is flushed.
    reset,
    /// Our side has ended. Closing with input unread would destroy the response, so the client gets a moment.
    lingering,
    closed,
  };

  // io::Socket::Events
  void on_end_of_input() noexcept override;
  void on_written() noexcept override;
  void on_broken() noexcept override { close(); }

  // Exchange
  void read_body(BodyReader& reader) noexcept override;
  void pause_body() noexcept override;
  void abandon_body() noexcept override;
  void set_responder(Responder& responder) noexcept override { responder_ = &responder; }
  void respond(const ResponseHead& head, std::string_view body) noexcept override;
  void begin_stream(const ResponseHead& head) noexcept override;
  void begin_sized_stream(const ResponseHead& head, std::uint64_t size) noexcept override;
  bool can_send_files() const noexcept override { return !transport_.socket().is_secure(); }
  void send_file(const io::FileRegion& region) noexcept override;
  ByteBuffer& stream_buffer() noexcept override;
  bool has_room() noexcept override;
  Instant last_sent() const noexcept override { return last_sent_; }
  bool is_shutting_down() const noexcept override { return shutting_down_; }
  void end_stream() noexcept override;
  void abort() noexcept override;

  // Input, in server_connection_input.cpp
  bool wants_input() const noexcept;
  void consume(std::string_view& input) noexcept;
  void consume_held_input() noexcept;
  void begin_exchange() noexcept;
  void deliver_body(std::string_view bytes) noexcept;
  void end_body() noexcept;
  void refuse(Refusal refusal) noexcept;
  void stop_reading() noexcept;
  void act_on_end_of_input() noexcept;

  // Output, in server_connection_output.cpp
  std::string_view decide_connection_header(const ResponseHead& head) noexcept;
  void start_writing() noexcept;
  void start_stream(const ResponseHead& head, std::optional<std::uint64_t> size) noexcept;
  void finish_response() noexcept;
  void finish_exchange_if_done() noexcept;

  // Life cycle, in server_connection.cpp
  void settle_later() noexcept {
    if (!settling_.linked()) schedule_settling();
  }
  void schedule_settling() noexcept;
  void settle() noexcept;
  void end_if_finished() noexcept;
  ConnectionTimer::Wait waiting_for() const noexcept;
  void on_timer() noexcept;
  void close() noexcept;

  /// A body that nobody reads is skipped, up to this size, to keep the connection.
  static constexpr std::uint64_t most_to_skip = std::uint64_t{256} * 1024;

  ConnectionHost& host_;
  Transport transport_;
  RequestParser parser_;
  ChunkWriter chunks_;
  ConnectionTimer timer_{detail::callback<&ServerConnection::on_timer>(this)};
  detail::Job settling_{detail::callback<&ServerConnection::settle>(this)};
  Responder* responder_ = nullptr;
  BodyReader* reader_ = nullptr;
  /// Set when the body cannot be read, for a reader that comes later.
  std::unique_ptr<Refusal> body_failure_;
  /// What remains of the body. For a chunked one, what may still be skipped.
  std::uint64_t body_left_ = 0;
  Instant last_sent_;
  const io::Address peer_;

  Reading reading_ = Reading::head;
  Writing writing_ = Writing::idle;
  Ending ending_ = Ending::keep_alive;
  bool is_head_request_ = false;
  bool is_event_stream_ = false;
  bool body_is_chunked_ = false;
  bool response_is_chunked_ = false;
  bool body_paused_ = false;
  bool continue_owed_ = false;
  bool room_awaited_ = false;
  bool has_served_ = false;
  bool input_ended_ = false;
  bool departure_reported_ = false;
  bool shutting_down_ = false;
  bool aborted_ = false;
};

}  // namespace sluice::http
