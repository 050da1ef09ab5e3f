#pragma once

#include <sluice/web/detail/predicate.hpp>
#include <sluice/web/detail/route_scope.hpp>

namespace sluice::detail {

/// A route with all that the routers around it add. One whose predicate has several paths or methods gives several.
struct ListedRoute {
  /// As in `GET (main.cpp:12) /items/{id}`.
  std::string describe() const;
  /// The media types that its `accept` or `content_type` conditions name.
  std::vector<std::string> types(Predicate::Kind kind) const;

  const RouteSpec* spec;
  unsigned methods;
  PathPattern pattern;
  /// False if its predicate names no path, so that the pattern ends in `**`.
  bool names_path;
  std::vector<Condition> conditions;
  RouteScope scope;
};

/// Points into `router`. Throws std::invalid_argument, with the source line, for a route that is wrong by itself.
std::vector<ListedRoute> list_routes(const RouterFunction& router);

}  // namespace sluice::detail
