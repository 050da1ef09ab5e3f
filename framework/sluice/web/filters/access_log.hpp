#pragma once

#include <sluice/web/filters/stock_filter.hpp>

namespace sluice {

/// Logs a line when each response ends, with its status, size and duration. The query is left out, since it
/// may hold a token.
StockFilter access_log();

}  // namespace sluice
