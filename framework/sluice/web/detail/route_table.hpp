#pragma once

#include <sluice/web/router.hpp>

#include <memory>

namespace sluice::detail {

/// A router made ready for one loop: a tree of path segments, with each route's filters already around it.
class RouteTable {
 public:
  /// Throws std::invalid_argument, with source lines, for a bad pattern or a route that could never match.
  RouteTable(const RouterFunction& router, const std::shared_ptr<Environment>& environment);
  ~RouteTable();

  /// Sets the request's route, and gives what answers it. There always is something.
  const HandlerFunction& match(RequestState& request) const;

 private:
  struct Node;

  std::unique_ptr<Node> root_;
  Ref<const MatchedRoute> no_route_;
  HandlerFunction unmatched_;
  /// The answer when a user's predicate throws.
  HandlerFunction broken_;
};

}  // namespace sluice::detail
