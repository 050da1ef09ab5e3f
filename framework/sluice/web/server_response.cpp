#include <sluice/web/server_response.hpp>

#include <sluice/http/status.hpp>

namespace sluice {

Error detail::nothing_found() { return ResponseStatusException(404); }

ServerResponse ServerResponse::status(int code) {
  if (code < 200 || code > 599) throw std::invalid_argument(std::to_string(code) + " is not a final HTTP status");
  ServerResponse response;
  response.parts_->head.status = code;
  return response;
}

ServerResponse& ServerResponse::header(std::string_view name, std::string_view value) {
  edit().head.add(name, value);
  return *this;
}

ServerResponse& ServerResponse::remove_header(std::string_view name) {
  edit().head.remove(name);
  return *this;
}

ServerResponse& ServerResponse::without_end_mark() {
  edit().end_mark = false;
  return *this;
}

ServerResponse& ServerResponse::finish_on_shutdown() {
  edit().finish_on_shutdown = true;
  return *this;
}

detail::ResponseParts& ServerResponse::edit() {
  if (!parts_->has_one_owner()) {
    auto copy = detail::make_ref<SharedParts>();
    static_cast<detail::ResponseParts&>(*copy) = parts();
    parts_ = std::move(copy);
  }
  return *parts_;
}

void ServerResponse::set_bytes(detail::Ref<const detail::ResponseBody> bytes, std::string_view default_type) {
  detail::ResponseParts& own = edit();
  if (own.head.has_own_type && media::is(content_type(), media::event_stream)) {
    return set_stream(detail::just_source({"body"}, std::string(bytes->bytes)), http::element_codec<std::string>);
  }
  own.body = std::move(bytes);
  own.head.default_type = default_type;
}

void ServerResponse::set_text(std::string text, std::string_view default_type) {
  set_bytes(detail::make_ref<detail::StoredBody<std::string>>(std::move(text)), default_type);
}

void ServerResponse::set_json(ByteBuffer encoded) {
  set_bytes(detail::make_ref<detail::StoredBody<ByteBuffer>>(std::move(encoded)), media::json);
}

void ServerResponse::set_stream(detail::Source elements, const http::ElementCodec& codec) {
  detail::ResponseParts& own = edit();
  own.body = detail::make_ref<detail::StreamBody>(std::move(elements), codec);
  own.head.default_type = {};
}

Mono<ServerResponse> ServerResponse::once_resolved(detail::Source value,
                                                   Mono<ServerResponse> (*with_body)(ServerResponse,
                                                                                     detail::Item)) const {
  return Mono<ServerResponse>(detail::continue_with({"body"}, std::move(value),
                                                    [head = *this, with_body](detail::Item item) {
                                                      return with_body(head, item).source();
                                                    }))
      .switch_if_empty(mono::defer([] { return mono::error<ServerResponse>(detail::nothing_found()); }));
}

Mono<ServerResponse> ServerResponse::once_completed(detail::Source work) const {
  return Mono<ServerResponse>(detail::switch_if_empty({"body"}, std::move(work), build().source()));
}

}  // namespace sluice
