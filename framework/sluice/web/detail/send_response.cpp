#include <sluice/web/detail/send_response.hpp>

#include <sluice/web/detail/file_body.hpp>
#include <sluice/web/detail/open_stream.hpp>
#include <sluice/web/detail/response_stream.hpp>

namespace sluice::detail {
namespace {

/// Any error status stops an EventSource for good, which is wrong for a refusal that will pass.
bool refuses_event_source_for_now(const ServerRequest& request, int status) {
  if ((status != 429 && status != 503) || request.method() != HttpMethod::GET) return false;
  return media::is(request.header("accept").value_or(""), media::event_stream);
}

void ask_to_retry(http::Exchange& exchange, http::ResponseHead head) {
  const auto wait = parse_text<std::uint32_t>(head.headers.view().find("retry-after").value_or(""));
  head.status = 200;
  head.close = true;
  head.add("Content-Type", media::event_stream);
  head.remove("Content-Encoding");
  head.headers.set("Cache-Control", "no-store");
  ByteBuffer frame;
  http::event_stream::write_fields({.retry = std::chrono::seconds(std::max(wait.value_or(3), 1U))}, frame);
  frame.append('\n');
  exchange.respond(head, frame.view());
}

void send_with_head(const ServerRequest& request, http::Exchange& exchange, const http::ResponseHead& head,
                    const ResponseParts& parts) {
  RequestState& state = *request.state();
  const ResponseBody::Kind kind = parts.body ? parts.body->kind : ResponseBody::Kind::bytes;
  const bool retry_later = refuses_event_source_for_now(request, head.status);
  const auto encoded = [&]() -> http::Exchange& {
    return parts.encode_through ? parts.encode_through(exchange) : exchange;
  };
  if (kind == ResponseBody::Kind::stream && !retry_later) {
    if (state.head.body_size != 0 && !state.body_taken) state.streaming_exchange = &exchange;
    return state.opened_stream->attach(encoded(), head, parts);
  }
  if (state.opened_stream != nullptr) state.opened_stream->stop();
  if (kind == ResponseBody::Kind::file && !retry_later) {
    return send_file_body(state, encoded(), head, static_cast<const FileBody&>(*parts.body));
  }
  const std::string_view bytes = parts.body ? parts.body->bytes : std::string_view();
  if (retry_later) {
    ask_to_retry(exchange, head);
  } else if (kind == ResponseBody::Kind::omitted_stream) {
    exchange.begin_stream(head);
    exchange.end_stream();
  } else {
    exchange.respond(head, bytes);
  }
  if (state.watchers.empty()) return;
  const bool sent_body = !retry_later && request.method() != HttpMethod::HEAD && http::may_have_body(head.status);
  state.watchers.end({.status = head.status, .body_bytes = sent_body ? bytes.size() : 0, .finished = true});
}

}  // namespace

bool needs_opening(const RequestState& request, const ServerResponse& response) noexcept {
  if (!is_streamed(response)) return false;
  return request.opened_stream == nullptr || !request.opened_stream->serves(response.parts().body.get());
}

void send_response(const ServerRequest& request, const ServerResponse& response) noexcept {
  RequestState& state = *request.state();
  if (state.exchange == nullptr) return abort_response(state);
  http::Exchange& exchange = *std::exchange(state.exchange, nullptr);
  state.answered = true;
  if (state.watchers.empty()) return send_with_head(request, exchange, response.parts().head, response.parts());
  http::ResponseHead head = response.parts().head;
  state.watchers.head(head);
  send_with_head(request, exchange, head, response.parts());
}

void abort_response(RequestState& request) noexcept {
  request.answered = true;
  if (request.exchange != nullptr) std::exchange(request.exchange, nullptr)->abort();
  if (request.opened_stream != nullptr) request.opened_stream->stop();
  request.watchers.end({});
}

}  // namespace sluice::detail
