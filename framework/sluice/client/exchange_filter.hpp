#pragma once

#include <sluice/client/client_request.hpp>
#include <sluice/client/client_response.hpp>

namespace sluice {

/// Sends a request, each time that its result is subscribed.
using ExchangeFunction = detail::Function<Mono<ClientResponse>(ClientRequest)>;

/// Runs around a call, at each subscription. It may call `next` any number of times.
using ExchangeFilter = detail::Function<Mono<ClientResponse>(ClientRequest, const ExchangeFunction& next)>;

}  // namespace sluice
