#pragma once

#include <sluice/http/cookie.hpp>
#include <sluice/http/exchange.hpp>
#include <sluice/http/media.hpp>
#include <sluice/http/message.hpp>
#include <sluice/reactive/flux_sources.hpp>
#include <sluice/web/detail/response_body.hpp>

#include <string>
#include <string_view>

namespace sluice {

namespace detail {

struct ResponseParts {
  http::ResponseHead head;
  Ref<const ResponseBody> body;
  /// If set, gives the exchange that a stream or a file is to pass through on its way to the real one.
  Function<http::Exchange&(http::Exchange&)> encode_through;
  bool end_mark = true;
  bool finish_on_shutdown = false;
};

/// The error that an empty Mono or optional stands for.
Error nothing_found();

}  // namespace detail

/// An HTTP response, and its own builder: start from a status, add headers, and end with `body` or `build`.
/// Copies are cheap and independent.
class ServerResponse {
 public:
  /// Throws std::invalid_argument outside 200 to 599.
  static ServerResponse status(int code);

  static ServerResponse ok() { return status(200); }
  static ServerResponse created() { return status(201); }
  static ServerResponse created(std::string_view location) { return created().header("Location", location); }
  static ServerResponse accepted() { return status(202); }
  static ServerResponse no_content() { return status(204); }
  static ServerResponse see_other(std::string_view location) { return status(303).header("Location", location); }
  static ServerResponse temporary_redirect(std::string_view location) {
    return status(307).header("Location", location);
  }
  static ServerResponse permanent_redirect(std::string_view location) {
    return status(308).header("Location", location);
  }
  static ServerResponse bad_request() { return status(400); }
  static ServerResponse not_found() { return status(404); }
  static ServerResponse unprocessable_entity() { return status(422); }

  /// Adds a header. Throws std::invalid_argument for a line break or other control character.
  /// Content-Length and Transfer-Encoding are the server's to set, and are ignored.
  ServerResponse& header(std::string_view name, std::string_view value);
  ServerResponse& remove_header(std::string_view name);
  ServerResponse& content_type(std::string_view type) { return header("Content-Type", type); }

  /// Sets a cookie. Throws std::invalid_argument for one that a browser would drop or misread.
  ServerResponse& cookie(const ResponseCookie& cookie) { return header("Set-Cookie", http::format_cookie(cookie)); }
  ServerResponse& cookie(std::string name, std::string value) { return cookie({std::move(name), std::move(value)}); }
  /// Has the browser delete a cookie. The path and domain must be those that it was set with.
  ServerResponse& remove_cookie(std::string name, std::string path = "/", std::string domain = {}) {
    return cookie({std::move(name), "", std::chrono::seconds(0), std::move(path), std::move(domain)});
  }

  /// Lets a browser reconnect to an event stream that has completed, instead of telling it that there is no more.
  ServerResponse& without_end_mark();
  /// Gives an event stream the time to finish that other responses get when the server stops.
  ServerResponse& finish_on_shutdown();

  /// With no body, or the one it already has.
  Mono<ServerResponse> build() const;

  /// Text or a DataBuffer as it is; a HubStream as an event stream; any other value as JSON.
  template <class T>
  Mono<ServerResponse> body(T value);

  /// The Mono's value, once it has one. If it is empty the answer is 404, but a `Mono<void>` only means no body.
  template <class T>
  Mono<ServerResponse> body(Mono<T> value);

  /// Elements as the client takes them. The content type chooses the format; if unset, the request's Accept does.
  template <class T>
  Mono<ServerResponse> body(Flux<T> elements);

  int status_code() const noexcept { return parts().head.status; }
  /// Those that were added; the server adds Date, the framing and a default Content-Type later.
  HeaderView headers() const noexcept { return parts().head.headers.view(); }
  /// The type that will be sent, if it is known yet.
  std::string_view content_type() const noexcept { return parts().head.content_type(); }

  // For the framework.

  const detail::ResponseParts& parts() const noexcept { return *parts_; }
  detail::ResponseParts& edit();
  template <class T>
  void set_value(T value);

 private:
  struct SharedParts final : detail::Counted, detail::ResponseParts {};

  ServerResponse() = default;

  void set_bytes(detail::Ref<const detail::ResponseBody> bytes, std::string_view default_type);
  void set_text(std::string text, std::string_view default_type = media::text);
  void set_json(ByteBuffer encoded);
  void set_stream(detail::Source elements, const http::ElementCodec& codec);
  Mono<ServerResponse> once_resolved(detail::Source value,
                                     Mono<ServerResponse> (*with_body)(ServerResponse, detail::Item)) const;
  Mono<ServerResponse> once_completed(detail::Source work) const;

  // Not `make_ref`, which would zero it all before its members are initialised.
  detail::Ref<SharedParts> parts_ = detail::Ref<SharedParts>::adopt(new SharedParts);
};

inline Mono<ServerResponse> ServerResponse::build() const { return {{"build"}, ServerResponse(*this)}; }

template <class T>
Mono<ServerResponse> ServerResponse::body(T value) {
  set_value(std::move(value));
  return build();
}

template <class T>
void ServerResponse::set_value(T value) {
  if constexpr (std::is_convertible_v<T, std::string_view>) {
    set_text(std::string(std::move(value)));
  } else if constexpr (std::is_same_v<T, DataBuffer>) {
    set_text(std::move(value.bytes), media::octet_stream);
  } else if constexpr (requires { std::move(value).response_body(); }) {
    edit().body = std::move(value).response_body();
  } else {
    ByteBuffer encoded;
    json::write(value, encoded);
    set_json(std::move(encoded));
  }
}

template <class T>
Mono<ServerResponse> ServerResponse::body(Mono<T> value) {
  if constexpr (std::is_void_v<T>) {
    return once_completed(std::move(value).source());
  } else {
    return once_resolved(std::move(value).source(),
                         [](ServerResponse response, detail::Item item) { return response.body(item.take<T>()); });
  }
}

template <class T>
Mono<ServerResponse> ServerResponse::body(Flux<T> elements) {
  static_assert(!detail::Reactive<T>, "a Flux of Monos or Fluxes cannot be sent; use flat_map in place of map");
  if constexpr (std::is_same_v<T, std::string_view>) {
    return body(elements.map([](std::string_view text) { return std::string(text); }));
  } else {
    set_stream(std::move(elements).source(), http::element_codec<T>);
    return build();
  }
}

}  // namespace sluice
