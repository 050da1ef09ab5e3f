#pragma once

#include <sluice/web/filters/stock_filter.hpp>

namespace sluice {

/// Cancels a handler whose response head is not ready within `limit`, and answers 503. A stream that has begun is not
/// timed.
StockFilter handler_timeout(Duration limit);

}  // namespace sluice
