#pragma once

#include <sluice/json/parse.hpp>
#include <sluice/reactive/mono_sources.hpp>
#include <sluice/web/detail/request_state.hpp>

namespace sluice::detail {

/// The whole body as one std::string, read on the request's loop from the first demand on.
/// It fails with 413 or 503 past the limits, and if the body has been subscribed before.
Source collect_body(Site site, Ref<RequestState> request);

/// The same, or 415 if the request says that its body is not JSON.
Source collect_json_body(Site site, Ref<RequestState> request);

Error bad_json_body(const json::ParseError& error, std::string_view body);

template <class T>
Mono<T> body_to_mono(Site site, const Ref<RequestState>& request) {
  if constexpr (std::is_same_v<T, std::string>) {
    return Mono<T>(collect_body(site, request));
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

}  // namespace sluice::detail
