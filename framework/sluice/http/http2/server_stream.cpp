#include <sluice/http/http2/server_stream.hpp>

#include <sluice/http/date.hpp>
#include <sluice/http/detail/body_piece.hpp>
#include <sluice/http/http2/callbacks.hpp>
#include <sluice/http/http2/field_list.hpp>
#include <sluice/http/http2/server_session.hpp>

#include <algorithm>

namespace sluice::http::http2 {

ServerStream::ServerStream(ServerSession& connection, std::int32_t id) noexcept : Stream(connection, id) {
  ++connection.heads_arriving_;
}

ServerSession& ServerStream::connection() const noexcept { return static_cast<ServerSession&>(session_); }

bool ServerStream::on_field(std::string_view name, std::string_view value) noexcept {
  const Limits& limits = connection().limits_;
  // Trailers are counted, and dropped.
  if (phase_ == Phase::head_arriving) {
    request_.add(name, value, limits);
  } else {
    request_.size.add(name, value);
  }
  return !request_.size.is_hopeless(limits.max_head);
}

bool ServerStream::on_bad_field(std::string_view name, std::string_view value) noexcept {
  request_.has_bad_field = true;
  request_.size.add(name, value);
  return phase_ == Phase::head_arriving && !request_.size.is_hopeless(connection().limits_.max_head);
}

void ServerStream::on_fields_end() noexcept {
  if (phase_ != Phase::head_arriving) return;
  phase_ = Phase::head_read;
  connection().on_head_over();
}

void ServerStream::advance() noexcept {
  if (phase_ == Phase::head_arriving) {
    if (!is_closed()) return;
    on_fields_end();
  }
  if (phase_ == Phase::head_read) begin_exchange();
  if (reader_ != nullptr) deliver_body();
  if (responder_ != nullptr) inform_responder();
  if (phase_ < Phase::answered || reader_ != nullptr) return;
  if (!is_closed()) return skip_body();
  if (std::exchange(phase_, Phase::passed_over) == Phase::answered) --connection().exchanges_;
  timer_.stop();
  release();
}

// A stream that was reset in the read that opened it never gets as far as a handler. Nor does one that comes while
// GOAWAY waits to be sent, since that will tell the client to send it again.
void ServerStream::begin_exchange() noexcept {
  ServerSession& owner = connection();
  if (is_closed() || owner.shutting_down_ || owner.exchanges_ >= owner.limits_.max_streams) {
    phase_ = Phase::passed_over;
    return reset(NGHTTP2_REFUSED_STREAM);
  }
  ++owner.exchanges_;
  phase_ = Phase::response_owed;
  const std::optional<Refusal> refusal = request_.finish(owner.limits_);
  RequestHead& head = request_.head;
  is_head_request_ = head.method == HttpMethod::HEAD;
  if (refusal) return refusal->answer(*this);
  if (input_ended_) head.body_size = input_.size();
  head.set_sender(owner.peer_, owner.transport_.socket().tls());
  owner.host_.service().serve(*this, std::move(head));
}

void ServerStream::read_body(BodyReader& reader) noexcept {
  reader_ = &reader;
  body_paused_ = false;
  body_awaited_since_ = detail::now();
  wake();
  if (input_ended_ || is_closed() || std::exchange(window_widened_, true)) return;
  nghttp2_session_set_local_window_size(session_.native(), NGHTTP2_FLAG_NONE, id_, reading_window);
  if (!request_.expects_continue || phase_ != Phase::response_owed) return;
  FieldList fields;
  fields.add(":status", "100");
  nghttp2_submit_headers(session_.native(), NGHTTP2_FLAG_NONE, id_, nullptr, fields.data(), fields.size(), nullptr);
}

void ServerStream::abandon_body() noexcept {
  reader_ = nullptr;
  wake();
}

void ServerStream::deliver_body() noexcept {
  while (!input_.empty() && !body_paused_) {
    const ByteBuffer bytes = std::move(input_);
    const std::string_view piece = bytes.view().substr(0, largest_body_piece);
    input_.append(bytes.view().substr(piece.size()));
    body_awaited_since_ = detail::now();
    grant(piece.size());
    reader_->on_body(piece);
    if (reader_ == nullptr) return;
  }
  if (input_ended_ && !body_paused_) {
    std::exchange(reader_, nullptr)->on_body_end();
  } else if (body_timed_out_ || lost_ || (is_closed() && !input_ended_)) {
    std::exchange(reader_, nullptr)->on_body_error((body_timed_out_ ? body_stalled : body_cut_short).error());
  } else {
    watch_deadlines();
  }
}

// Some clients take a reset for a failure even after a whole response, so they get a moment to read that first.
void ServerStream::skip_body() noexcept {
  if (input_ended_) return;
  grant(input_.size());
  input_.release();
  if (lets_upload_finish())
    nghttp2_session_set_local_window_size(session_.native(), NGHTTP2_FLAG_NONE, id_, NGHTTP2_MAX_WINDOW_SIZE);
  if (sending_ != Sending::finished) return;
  if (!std::exchange(lingering_, true)) body_awaited_since_ = detail::now();
  watch_deadlines();
}

void ServerStream::set_responder(Responder& responder) noexcept {
  responder_ = &responder;
  if (is_closed()) wake();
}

void ServerStream::inform_responder() noexcept {
  if (lost_ || (is_closed() && phase_ == Phase::streaming)) {
    phase_ = Phase::answered;
    return std::exchange(responder_, nullptr)->on_lost();
  }
  if (is_closed() && !std::exchange(departure_reported_, true)) responder_->on_client_left();
  if (responder_ != nullptr && connection().shutting_down_ && !std::exchange(shutdown_reported_, true)) {
    responder_->on_shutdown();
  }
  if (responder_ != nullptr && take_room_news()) responder_->on_room();
}

void ServerStream::respond(const ResponseHead& head, std::string_view body) noexcept {
  const bool sized = may_have_body(head.status);
  const bool has_body = sized && !is_head_request_ && !body.empty();
  send_head(head, sized ? std::optional(body.size()) : std::nullopt, has_body);
  if (has_body) set_output(body);
  finish_response();
}

void ServerStream::start_stream(const ResponseHead& head, std::optional<std::uint64_t> size) noexcept {
  send_head(head, size, !is_head_request_);
  phase_ = Phase::streaming;
  last_sent_ = detail::now();
  if (is_closed()) wake();
}

void ServerStream::send_head(const ResponseHead& head, std::optional<std::uint64_t> size, bool has_body) noexcept {
  if (is_closed()) return;
  is_success_ = head.status < 300;
  FieldList fields;
  fields.add_number(":status", static_cast<std::uint64_t>(head.status));
  if (!head.has_own_date) fields.add("date", current_date());
  if (!head.has_own_type && !head.default_type.empty()) fields.add_static("content-type", head.default_type);
  if (size) fields.add_number("content-length", *size);
  fields.add_all(head.headers.view());
  const nghttp2_data_provider body = Callbacks::body_of(*this);
  nghttp2_submit_response(session_.native(), id_, fields.data(), fields.size(), has_body ? &body : nullptr);
  begin_sending(has_body);
}

void ServerStream::end_stream() noexcept {
  end_output();
  finish_response();
}

void ServerStream::abort() noexcept {
  abort_output();
  finish_response();
}

void ServerStream::finish_response() noexcept {
  responder_ = nullptr;
  phase_ = Phase::answered;
  if (is_closed() || !input_ended_) wake();
}

// After a success curl goes on with its upload. Some versions read nothing more, and hang if a window stops them.
bool ServerStream::lets_upload_finish() const noexcept {
  const bool was_never_asked_for = request_.expects_continue && !window_widened_;
  return is_success_ && !was_never_asked_for && !connection().shutting_down_;
}

Instant ServerStream::body_deadline() const noexcept {
  if (lingering_) {
    const Duration time = lets_upload_finish() ? connection().limits_.body_timeout : time_to_read_last_response;
    return is_broken_off() ? Instant::max() : detail::after(body_awaited_since_, time);
  }
  const bool waits = reader_ != nullptr && !body_paused_ && !input_ended_ && !body_timed_out_;
  return waits ? detail::after(body_awaited_since_, connection().limits_.body_timeout) : Instant::max();
}

Instant ServerStream::write_deadline() const noexcept {
  const bool waits = starved_since_ != Instant::max();
  return waits ? detail::after(starved_since_, connection().limits_.write_timeout) : reset_due_;
}

void ServerStream::watch_deadlines() noexcept {
  const Instant deadline = std::min(body_deadline(), write_deadline());
  if (deadline >= timer_.deadline()) return;
  const ContextScope no_context;
  timer_.start_at(deadline);
}

void ServerStream::on_timer() noexcept {
  const Instant now = detail::now();
  // Node would take CANCEL for the body's end.
  if (now >= write_deadline()) reset(NGHTTP2_INTERNAL_ERROR);
  if (now >= body_deadline()) {
    if (lingering_) return reset(NGHTTP2_NO_ERROR);
    body_timed_out_ = true;
    wake();
  }
  watch_deadlines();
}

}  // namespace sluice::http::http2
