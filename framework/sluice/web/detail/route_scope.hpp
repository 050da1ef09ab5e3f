#pragma once

#include <sluice/web/router.hpp>

namespace sluice::detail {

/// The filters and error handlers around a router's routes, those of the routers around it included.
class RouteScope {
 public:
  RouteScope() = default;
  RouteScope(const RouteScope& outer, const RouterParts& router);

  /// The handler itself if there is nothing to put around it.
  HandlerFunction wrap(HandlerFunction handler) const;

 private:
  struct Recovery;

  HandlerFunction recovering(HandlerFunction handler) const;

  /// The outermost first.
  std::vector<RankedFilter> filters_;
  std::shared_ptr<const Recovery> recovery_;
};

}  // namespace sluice::detail
