#pragma once

#include <sluice/web/filters/stock_filter.hpp>
#include <sluice/web/router.hpp>

#include <memory>
#include <string>

namespace sluice {

namespace detail {
class MetricsRegistry;
}

/// Prometheus metrics: requests, latency and open streams by route pattern, and loop lag. A handle that is safe to
/// share.
class Metrics {
 public:
  Metrics();

  /// Measures the routes that it is put around.
  StockFilter filter() const;
  /// Serves `text()` at `path`.
  RouterFunction routes(std::string path = "/metrics") const;
  /// The present values, in Prometheus's text format.
  std::string text() const;

 private:
  std::shared_ptr<detail::MetricsRegistry> registry_;
};

}  // namespace sluice
