#pragma once

#include <sluice/reactive/trace_context.hpp>
#include <sluice/web/filters/stock_filter.hpp>

namespace sluice {

/// Puts a TraceContext into each request's Context, so that its id and W3C trace id show in every line that it
/// logs, across timers and threads. The id also goes back to the client as `X-Request-Id`.
StockFilter tracing();

}  // namespace sluice
