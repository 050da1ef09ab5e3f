#pragma once

#include <sluice/web/handler.hpp>

namespace sluice {

/// One of Sluice's own filters, for `RouterFunction::filter`. Copies share their state.
struct StockFilter {
  /// Filters that must see every request go outside the others, wherever they are declared.
  enum Precedence : int { forwarding = -6, tracing, logging, measuring, compressing, cross_origin, as_declared };

  Mono<ServerResponse> operator()(const ServerRequest& request, const HandlerFunction& next) const {
    return around(request, next);
  }

  FilterFunction around;
  int precedence = as_declared;
};

}  // namespace sluice
