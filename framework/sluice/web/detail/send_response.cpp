#include <sluice/web/detail/send_response.hpp>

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

}  // namespace

bool needs_opening(const RequestState& request, const ServerResponse& response) noexcept {
  if (!is_streamed(response)) return false;
  return request.opened_stream == nullptr || !request.opened_stream->serves(response.parts().body.get());
}

void send_response(const ServerRequest& request, const ServerResponse& response) noexcept {
  RequestState& state = *request.state();
  const ResponseParts& parts = response.parts();
  http::Exchange* exchange = std::exchange(state.exchange, nullptr);
  const bool retry_later = refuses_event_source_for_now(request, parts.head.status);
  if (exchange != nullptr && is_streamed(response) && !retry_later)
    return state.opened_stream->attach(*exchange, parts);
  if (state.opened_stream != nullptr) state.opened_stream->stop();
  if (exchange == nullptr) return;
  if (retry_later) return ask_to_retry(*exchange, parts.head);
  if (parts.body && parts.body->kind == ResponseBody::Kind::omitted_stream) {
    exchange->begin_stream(parts.head);
    return exchange->end_stream();
  }
  exchange->respond(parts.head, parts.body ? parts.body->bytes : std::string_view());
}

void abort_response(RequestState& request) noexcept {
  if (request.exchange != nullptr) std::exchange(request.exchange, nullptr)->abort();
  if (request.opened_stream != nullptr) request.opened_stream->stop();
}

}  // namespace sluice::detail
