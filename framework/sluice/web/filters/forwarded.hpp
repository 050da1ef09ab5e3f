#pragma once

#include <sluice/web/filters/stock_filter.hpp>

#include <string>
#include <vector>

namespace sluice {

enum class ForwardedHeaders { x_forwarded, standard };

struct ForwardedOptions {
  /// Addresses or networks, such as `127.0.0.1` or `10.0.0.0/8`.
  std::vector<std::string> proxies;
  /// The kind that your proxies set: X-Forwarded-For, -Proto and -Host, or `Forwarded`. The other kind is
  /// ignored, because a proxy passes it on from the client unchecked.
  ForwardedHeaders headers = ForwardedHeaders::x_forwarded;
};

/// For requests that come from a named proxy, makes `remote_address()`, `scheme()` and `host()` those of the client.
/// The client is the last address in the chain that is not a named proxy. Throws std::invalid_argument for a bad
/// network.
StockFilter forwarded(ForwardedOptions options);

}  // namespace sluice
