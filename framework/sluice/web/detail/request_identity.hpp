#pragma once

#include <sluice/reactive/trace_context.hpp>

#include <cstdint>
#include <string>

namespace sluice::detail {

struct RequestState;

/// A number that the server gave a request, as it appears in logs and responses.
std::string format_request_id(std::uint64_t id);

/// A request's ids: those of its X-Request-Id and traceparent headers if they are well formed, or else made from
/// its number. The same request always gives the same ones.
TraceContext trace_of(const RequestState& request);

}  // namespace sluice::detail
