#pragma once

#include <sluice/http/exchange.hpp>
#include <sluice/http/http2/request_reader.hpp>
#include <sluice/http/http2/stream.hpp>
#include <sluice/reactive/detail/timer.hpp>

namespace sluice::http::http2 {

class ServerSession;

/// A request and its response. It outlasts a reset for as long as its handler runs, and so counts against its
/// connection's limit until then.
class ServerStream final : public Stream, private Exchange {
 public:
  ServerStream(ServerSession& connection, std::int32_t id) noexcept;

 private:
  enum class Phase : std::uint8_t {
    head_arriving,
    head_read,
    response_owed,
    streaming,
    answered,
    /// It has ended without being counted or served.
    passed_over,
  };

  // Stream
  bool on_field(std::string_view name, std::string_view value) noexcept override;
  bool on_bad_field(std::string_view name, std::string_view value) noexcept override;
  void on_fields_end() noexcept override;
  void advance() noexcept override;
  void on_new_deadline() noexcept override { watch_deadlines(); }

  // Exchange
  void read_body(BodyReader& reader) noexcept override;
  void pause_body() noexcept override { body_paused_ = true; }
  void abandon_body() noexcept override;
  void set_responder(Responder& responder) noexcept override;
  void respond(const ResponseHead& head, std::string_view body) noexcept override;
  void begin_stream(const ResponseHead& head) noexcept override { start_stream(head, std::nullopt); }
  void begin_sized_stream(const ResponseHead& head, std::uint64_t size) noexcept override { start_stream(head, size); }
  ByteBuffer& stream_buffer() noexcept override { return output(); }
  bool has_room() noexcept override { return has_output_room(); }
  Instant last_sent() const noexcept override { return last_sent_; }
  bool is_shutting_down() const noexcept override { return shutdown_reported_; }
  void end_stream() noexcept override;
  void abort() noexcept override;

  void begin_exchange() noexcept;
  void deliver_body() noexcept;
  void skip_body() noexcept;
  void inform_responder() noexcept;
  void send_head(const ResponseHead& head, std::optional<std::uint64_t> size, bool has_body) noexcept;
  void start_stream(const ResponseHead& head, std::optional<std::uint64_t> size) noexcept;
  void finish_response() noexcept;
  bool lets_upload_finish() const noexcept;
  Instant body_deadline() const noexcept;
  Instant write_deadline() const noexcept;
  void watch_deadlines() noexcept;
  void on_timer() noexcept;
  ServerSession& connection() const noexcept;

  RequestReader request_;
  Responder* responder_ = nullptr;
  BodyReader* reader_ = nullptr;
  /// Since when the reader has been waiting for the client.
  Instant body_awaited_since_;
  detail::Timer timer_{detail::callback<&ServerStream::on_timer>(this)};
  Phase phase_ = Phase::head_arriving;
  bool is_head_request_ = false;
  bool is_success_ = false;
  bool body_paused_ = false;
  bool body_timed_out_ = false;
  /// Whether the response has gone, and only a body that nobody wants keeps the stream open.
  bool lingering_ = false;
  bool window_widened_ = false;
  bool departure_reported_ = false;
  bool shutdown_reported_ = false;
};

}  // namespace sluice::http::http2
