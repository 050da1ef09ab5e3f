#pragma once

#include <sluice/http/body/decode.hpp>
#include <sluice/reactive/flux_sources.hpp>
#include <sluice/web/detail/request_state.hpp>

#include <limits>

namespace sluice::detail {

/// The body's bytes as std::string_views, from the first demand on; the client is paused while there is none.
/// It must be subscribed on the request's loop, and only once. A declared size past `max_size` fails with 413.
Source body_chunks(Site site, Ref<RequestState> request,
                   std::uint64_t max_size = std::numeric_limits<std::uint64_t>::max());

/// Subscribes to `source` on the request's loop, wherever the subscriber is.
Source on_request_loop(Site site, Ref<RequestState> request, Source source);

http::DecodeLimits decode_limits(const RequestState& request) noexcept;

/// Empty if the request does not say.
std::string_view body_type(const RequestState& request) noexcept;

/// A 415, unless `type_is_known` and the body has no Content-Encoding.
std::optional<Error> refuse_unreadable(const RequestState& request, bool type_is_known, std::string_view expected);

/// The whole body as one std::string. It fails with 413 or 503 past the limits.
Source collect_body(Site site, Ref<RequestState> request);

/// The same, or 415 if the request says that its body is not JSON.
Source collect_json_body(Site site, Ref<RequestState> request);

/// One FormData.
Source collect_form(Site site, Ref<RequestState> request);

Error bad_json_body(const json::ParseError& error, std::string_view body);

template <class T>
Mono<T> body_to_mono(Site site, const Ref<RequestState>& request) {
  if constexpr (std::is_same_v<T, std::string>) {
    return Mono<T>(collect_body(site, request));
  } else if constexpr (std::is_same_v<T, DataBuffer>) {
    return Mono<std::string>(collect_body(site, request)).map([](std::string bytes) { return T{std::move(bytes)}; });
  } else {
    const json::ReadOptions options{.max_depth = request->environment().limits.max_json_depth};
    return Mono<T>(continue_with(site, collect_json_body(site, request), [site, options](Item item) {
      const std::string& body = item.as<std::string>();
      json::Result<T> parsed =
          json::parse<T>(is_instance_of<T, std::optional> && body.empty() ? std::string_view("null") : body, options);
      return parsed ? just_source(site, *std::move(parsed)) : error_source(site, bad_json_body(parsed.error(), body));
    }));
  }
}

template <class T>
Flux<T> body_to_flux(Site site, const Ref<RequestState>& request) {
  const std::string_view type = body_type(*request);
  if constexpr (!std::is_same_v<T, DataBuffer>) {
    const bool known = std::is_same_v<T, std::string> || http::has_json_elements(type);
    if (auto refusal = refuse_unreadable(*request, known, "application/json or application/x-ndjson")) {
      return flux::error(*std::move(refusal));
    }
  }
  return Flux<T>(on_request_loop(
      site, request, http::decode_body<T>(site, body_chunks(site, request), type, decode_limits(*request))));
}

}  // namespace sluice::detail
