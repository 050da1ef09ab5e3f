#pragma once

#include <sluice/web/filters/stock_filter.hpp>

#include <cstddef>

namespace sluice {

struct GzipOptions {
  /// Smaller bodies are sent as they are. A stream's size is unknown, so it always counts as large enough.
  std::size_t min_size = 1024;
  /// From 1, the fastest, to 9, the smallest.
  int level = 5;
};

/// Compresses text, JSON, XML and the like for clients that accept it, but never an event stream, a range, or a body
/// that is already encoded or marked `no-transform`. Throws std::invalid_argument for a level out of range.
StockFilter gzip(GzipOptions options = {});

}  // namespace sluice
