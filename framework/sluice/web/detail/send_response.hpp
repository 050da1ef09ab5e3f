#pragma once

#include <sluice/web/handler.hpp>

namespace sluice::detail {

/// Whether the response has a streamed body that `open_stream` has still to subscribe to.
bool needs_opening(const RequestState& request, const ServerResponse& response) noexcept;

/// Hands a response that needs no opening to the request's exchange, if that is still there.
void send_response(const ServerRequest& request, const ServerResponse& response) noexcept;

/// Ends the request's exchange with no response.
void abort_response(RequestState& request) noexcept;

}  // namespace sluice::detail
