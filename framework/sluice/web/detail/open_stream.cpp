#include <sluice/web/detail/open_stream.hpp>

#include <sluice/web/detail/response_stream.hpp>
#include <sluice/web/detail/send_response.hpp>

namespace sluice::detail {
namespace {

class OpenStage final : public Stage, private ResponseStream::Opener {
 public:
  OpenStage(Receiver& down, const Ref<RequestState>& request, ServerResponse response, http::StreamFormat format)
      : Stage(down), request_(request), response_(std::move(response)), format_(format) {}

  void request(Demand /*count*/) noexcept override {
    if (std::exchange(started_, true)) return;
    if (request_->exchange == nullptr) return fail(ResponseStatusException(400, "the client has left"));
    ResponseStream::open(request_, static_cast<const StreamBody&>(*response_.parts().body), format_, *this);
  }

 private:
  void on_ready() noexcept override {
    ready_ = true;
    emit(Item::of(response_));
    complete();
  }

  void on_failed(Error error) noexcept override {
    const ContextScope scope(context_);
    if (!done()) fail(std::move(error));
  }

  void on_cancel() noexcept override {
    if (started_ && !ready_ && request_->opened_stream != nullptr) request_->opened_stream->stop();
  }

  const Ref<RequestState>& request_;
  const Context context_ = Context::current();
  ServerResponse response_;
  const http::StreamFormat format_;
  bool started_ = false;
  bool ready_ = false;
};

/// Gives a response with no content type the one that the request's Accept header likes best.
bool negotiate_type(const ServerRequest& request, http::ResponseHead& head, const http::ElementCodec& codec) {
  static constexpr std::string_view offers[] = {media::json, media::ndjson, media::event_stream};
  if (codec.kind == http::ElementCodec::Kind::event) {
    head.default_type = media::event_stream;
    return true;
  }
  if (codec.kind == http::ElementCodec::Kind::bytes) {
    head.default_type = media::octet_stream;
    return true;
  }
  const auto chosen = media::negotiate(request.headers().joined("accept"), offers);
  if (!chosen) return false;
  head.default_type = offers[*chosen];
  head.add("Vary", "Accept");
  return true;
}

void add_event_stream_headers(http::ResponseHead& head) {
  if (!head.headers.view().contains("cache-control")) head.add("Cache-Control", "no-cache");
  if (!head.headers.view().contains("x-accel-buffering")) head.add("X-Accel-Buffering", "no");
}

Mono<ServerResponse> prepare_and_open(const ServerRequest& request, ServerResponse response) {
  ResponseParts& parts = response.edit();
  const http::ElementCodec& codec = static_cast<const StreamBody&>(*parts.body).codec;
  if (parts.head.content_type().empty() && !negotiate_type(request, parts.head, codec)) {
    return mono::error(ResponseStatusException(
        406, "this can be sent as application/json, application/x-ndjson or text/event-stream"));
  }
  const http::StreamFormat format = http::stream_format(parts.head.content_type(), codec);
  if (format == http::StreamFormat::event_stream) {
    add_event_stream_headers(parts.head);
    const bool has_end_mark = parts.end_mark && request.method() == HttpMethod::GET;
    if (has_end_mark && request.header("last-event-id") == http::event_stream::end_id) parts.head.status = 204;
  }
  if (!http::may_have_body(parts.head.status)) {
    parts.body = {};
  } else if (request.method() == HttpMethod::HEAD) {
    parts.body = make_ref<ResponseBody>(ResponseBody::Kind::omitted_stream);
  }
  if (!is_streamed(response)) return response.build();

  const Site site{"body"};
  Source on_loop = make_source(site, [state = request.state(), response = std::move(response), format](Receiver& down) {
    (new OpenStage(down, state, response, format))->open();
  });
  return Mono<ServerResponse>(on_request_loop(site, request.state(), std::move(on_loop)));
}

/// Only the request's loop can tell which stream is open.
Source open_unless_open(const ServerRequest& request, ServerResponse response) {
  Mono<ServerResponse> opened = mono::defer([request, response = std::move(response)] {
    return needs_opening(*request.state(), response) ? Mono<ServerResponse>(open_stream(request, response))
                                                     : mono::just(response);
  });
  return on_request_loop({"body"}, request.state(), std::move(opened).source());
}

template <Source (*Open)(const ServerRequest&, ServerResponse)>
Mono<ServerResponse> resolve_with(const ServerRequest& request, Mono<ServerResponse> result) {
  if (result.state().ready_error() != nullptr) return result;
  if (ServerResponse* ready = result.state().ready_value()) {
    return is_streamed(*ready) ? Mono<ServerResponse>(Open(request, std::move(*ready))) : std::move(result);
  }
  return result.switch_if_empty(mono::defer([] { return mono::error<ServerResponse>(nothing_found()); }))
      .flat_map([request](ServerResponse response) { return resolve_with<Open>(request, response.build()); });
}

}  // namespace

Source open_stream(const ServerRequest& request, ServerResponse response) {
  try {
    return prepare_and_open(request, std::move(response)).source();
  } catch (...) {
    return error_source({"body"}, Error::current());
  }
}

Mono<ServerResponse> resolve_response(const ServerRequest& request, Mono<ServerResponse> result) {
  return resolve_with<&open_stream>(request, std::move(result));
}

Mono<ServerResponse> resolve_filtered_response(const ServerRequest& request, Mono<ServerResponse> result) {
  return resolve_with<&open_unless_open>(request, std::move(result));
}

}  // namespace sluice::detail
