#pragma once

#include <sluice/web/handler.hpp>

namespace sluice::detail {

/// Whether the response has a streamed body.
inline bool is_streamed(const ServerResponse& response) noexcept {
  const auto& body = response.parts().body;
  return body && body->kind == ResponseBody::Kind::stream;
}

/// Settles a streamed response's format and headers, and subscribes to its body on the request's loop.
/// It emits the response once the head may go out, or fails with the body's early error.
Source open_stream(const ServerRequest& request, ServerResponse response);

/// A handler's result as its filters are to see it: 404 in place of emptiness, and a streamed body opened.
Mono<ServerResponse> resolve_response(const ServerRequest& request, Mono<ServerResponse> result);

/// The same for a filter's result, whose stream is open already unless the filter made it.
Mono<ServerResponse> resolve_filtered_response(const ServerRequest& request, Mono<ServerResponse> result);

}  // namespace sluice::detail
