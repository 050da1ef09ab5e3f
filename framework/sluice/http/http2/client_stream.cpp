#include <sluice/http/http2/client_stream.hpp>

#include <sluice/http/http2/callbacks.hpp>
#include <sluice/http/http2/client_session.hpp>
#include <sluice/http/http2/field_list.hpp>

#include <charconv>

namespace sluice::http::http2 {

ClientStream::ClientStream(ClientSession& connection, const CallHead& head, Caller& caller) noexcept
    : Stream(connection, 0), caller_(&caller), connection_was_used_(connection.has_answered_) {
  ++connection.calls_;
  FieldList fields;
  fields.add(":method", name(head.method));
  fields.add(":scheme", connection.transport_.socket().is_secure() ? "https" : "http");
  fields.add(":authority", head.authority);
  fields.add(":path", head.target);
  if (head.declares_size()) fields.add_number("content-length", *head.body_size);
  fields.add_all(head.headers);
  const bool has_body = head.body_size != 0;
  const nghttp2_data_provider body = Callbacks::body_of(*this);
  id_ = nghttp2_submit_request(session_.native(), nullptr, fields.data(), fields.size(), has_body ? &body : nullptr,
                               static_cast<Stream*>(this));
  begin_sending(has_body);
}

ClientSession& ClientStream::connection() const noexcept { return static_cast<ClientSession&>(session_); }

bool ClientStream::on_field(std::string_view name, std::string_view value) noexcept {
  const std::size_t limit = connection().max_head_;
  // Interim heads and trailers count too, so that a server cannot send them for ever.
  head_size_.add(name, value);
  if (phase_ != Phase::awaiting_head || head_size_.exceeds(limit)) return !head_size_.is_hopeless(limit);
  if (name == ":status") {
    std::from_chars(value.begin(), value.end(), status_);
  } else if (status_ >= 200) {
    // nghttp2 has refused whatever `add` would throw for.
    headers_.add(name, value);
  }
  return true;
}

void ClientStream::on_fields_end() noexcept {
  if (phase_ != Phase::awaiting_head) return;
  if (head_size_.exceeds(connection().max_head_)) {
    status_ = -1;
  } else if (status_ >= 200) {
    phase_ = Phase::head_read;
  }
}

void ClientStream::advance() noexcept {
  if (caller_ != nullptr) deliver();
  if (caller_ == nullptr && is_closed()) release();
}

void ClientStream::deliver() noexcept {
  if (status_ < 0) return detach().on_failure({"the response's headers are too large"});
  if (phase_ == Phase::head_read) {
    phase_ = Phase::body;
    connection().has_answered_ = true;
    caller_->on_head(status_, std::move(headers_));
  }
  if (caller_ != nullptr && !input_.empty()) {
    const ByteBuffer bytes = std::move(input_);
    caller_->on_body(bytes.view());
    withheld_ += bytes.size();
    if (!paused_) grant(std::exchange(withheld_, 0));
  }
  if (caller_ == nullptr) return;
  if (input_ended_ && phase_ == Phase::body) return detach().on_end();
  if (is_closed()) return detach().on_failure(failure());
  if (take_room_news()) caller_->on_room();
}

CallFailure ClientStream::failure() const {
  using Resend = CallFailure::Resend;
  const bool unanswered = status_ == 0;
  if (close_code_ == NGHTTP2_REFUSED_STREAM && unanswered) return {"the server refused the stream", Resend::safe};
  if (!lost_) return {std::string("the stream was reset with ") + nghttp2_http2_strerror(close_code_)};
  if (connection().transport_.was_refused()) return {.reason = connection().failure_, .is_tls_refusal = true};
  return {connection().failure_, unanswered && connection_was_used_ ? Resend::if_idempotent : Resend::never};
}

void ClientStream::resume_response() noexcept {
  paused_ = false;
  if (withheld_ > 0) grant(std::exchange(withheld_, 0));
}

void ClientStream::cancel() noexcept {
  reset(NGHTTP2_CANCEL);
  caller_ = nullptr;
  wake();
  connection().on_call_cancelled(status_ == 0);
}

Caller& ClientStream::detach() noexcept {
  Caller& caller = *std::exchange(caller_, nullptr);
  reset(NGHTTP2_CANCEL);
  connection().on_call_ended();
  return caller;
}

}  // namespace sluice::http::http2
