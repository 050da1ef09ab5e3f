#include <sluice/http/http1/server_connection.hpp>

#include <sluice/http/media.hpp>

namespace sluice::http {

void ServerConnection::respond(const ResponseHead& head, std::string_view body) noexcept {
  Framing framing{.connection = decide_connection_header(head)};
  if (may_have_body(head.status)) framing.content_length = body.size();
  if (!framing.content_length || is_head_request_) body = {};
  write_head(head, framing, body.size(), transport_.output());
  transport_.output().append(body);
  finish_response();
}

void ServerConnection::begin_stream(const ResponseHead& head) noexcept { start_stream(head, std::nullopt); }

void ServerConnection::begin_sized_stream(const ResponseHead& head, std::uint64_t size) noexcept {
  start_stream(head, size);
}

void ServerConnection::send_file(const io::FileRegion& region) noexcept {
  transport_.queue_file(region);
  settle_later();
}

void ServerConnection::start_stream(const ResponseHead& head, std::optional<std::uint64_t> size) noexcept {
  // HTTP/1.0 has no chunks, so there the end of the connection is the end of the body.
  response_is_chunked_ = !size && !parser_.terms().is_http10;
  if (!size && !response_is_chunked_ && ending_ == Ending::keep_alive) ending_ = Ending::after_response;
  write_head(head, {size, response_is_chunked_, decide_connection_header(head)}, 0, transport_.output());
  writing_ = Writing::streaming;
  is_event_stream_ = media::is(head.content_type(), media::event_stream);
  settle_later();
}

ByteBuffer& ServerConnection::stream_buffer() noexcept {
  // A chunk stays open only until the connection next settles, so it is known to be scheduled then.
  if (!chunks_.is_open()) [[unlikely]]
    start_writing();
  return transport_.output();
}

[[gnu::noinline]] void ServerConnection::start_writing() noexcept {
  if (response_is_chunked_) chunks_.open(transport_.output());
  settle_later();
}

bool ServerConnection::has_room() noexcept {
  if (transport_.has_room()) return true;
  room_awaited_ = true;
  return false;
}

void ServerConnection::end_stream() noexcept {
  if (response_is_chunked_ && !is_head_request_) chunks_.finish(transport_.output());
  finish_response();
}

void ServerConnection::abort() noexcept {
  if (writing_ == Writing::streaming && parser_.terms().is_http10) ending_ = Ending::reset;
  chunks_.close(transport_.output());
  transport_.drop_file();
  aborted_ = true;
  stop_reading();
  finish_response();
}

std::string_view ServerConnection::decide_connection_header(const ResponseHead& head) noexcept {
  // A client that was never told to continue may or may not send its body, so the next request cannot be found.
  const bool body_is_in_the_way =
      reading_ == Reading::body && reader_ == nullptr && (continue_owed_ || body_left_ > most_to_skip);
  if (ending_ == Ending::keep_alive && (head.close || body_is_in_the_way)) ending_ = Ending::after_response;
  if (ending_ != Ending::keep_alive) return "close";
  return parser_.terms().is_http10 ? "keep-alive" : "";
}

void ServerConnection::finish_response() noexcept {
  responder_ = nullptr;
  room_awaited_ = false;
  writing_ = Writing::done;
  finish_exchange_if_done();
  settle_later();
}

void ServerConnection::finish_exchange_if_done() noexcept {
  if (writing_ != Writing::done || reader_ != nullptr) return;
  if (ending_ != Ending::keep_alive) return stop_reading();
  if (reading_ != Reading::done) return;
  reading_ = Reading::head;
  writing_ = Writing::idle;
  timer_.restart_wait();
}

}  // namespace sluice::http
