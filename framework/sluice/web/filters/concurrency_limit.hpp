#pragma once

#include <sluice/web/filters/stock_filter.hpp>

#include <cstddef>

namespace sluice {

/// Answers 503, with Retry-After, while `most` requests are in progress. Each counts until its body ends.
StockFilter concurrency_limit(std::size_t most);

}  // namespace sluice
