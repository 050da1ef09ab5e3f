#pragma once

#include <sluice/web/server_request.hpp>
#include <sluice/web/server_response.hpp>

namespace sluice {

/// The form that every handler is converted to. It throws nothing: a failure is the Mono's error.
using HandlerFunction = detail::Function<Mono<ServerResponse>(const ServerRequest&)>;

/// Runs around a handler: it may answer by itself, or call `next` and change what comes back.
using FilterFunction = detail::Function<Mono<ServerResponse>(const ServerRequest&, const HandlerFunction& next)>;

}  // namespace sluice
