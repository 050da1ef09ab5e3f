#pragma once

#include <sluice/web/filters/stock_filter.hpp>

#include <cstddef>
#include <string>

namespace sluice {

struct RateLimitOptions {
  /// Each client may make this many requests in each `period`, and all of them at once.
  std::size_t requests = 0;
  Duration period = std::chrono::seconds(1);
  /// What counts as one client. By default its address, or its /64 network on IPv6.
  detail::Function<std::string(const ServerRequest&)> key;
  /// Bounds memory: while this many clients are being limited, further ones share one allowance.
  std::size_t max_clients = 100'000;
};

/// Answers 429, with Retry-After, to a client that is over its allowance. One count serves all of a server's loops.
StockFilter rate_limit(RateLimitOptions options);

}  // namespace sluice
