#pragma once

#include <sluice/web/router.hpp>

#include <memory>

namespace sluice::detail {

/// A router made ready for one loop: a tree of path segments, with each route's filters already around it.
class RouteTable {
 public:
  /// Throws std::invalid_argument, with source lines, for a bad pattern or a route that could never match.
  RouteTable(const RouterFunction& router, std::shared_ptr<Environment> environment);
  ~RouteTable();

  /// Sets the request's route, and gives what answers it. There always is something.
  const HandlerFunction& match(RequestState& request) const;

 private:
  struct Endpoint;
  struct Node;

  void add_all(const RouterFunction& router, const std::string& prefix, std::vector<FilterFunction> filters);
  void add(const RouteSpec& spec, const std::string& prefix, const std::vector<FilterFunction>& filters);
  Ref<const MatchedRoute> describe_route(PathPattern pattern, std::string name) const;

  std::shared_ptr<Environment> environment_;
  std::unique_ptr<Node> root_;
  std::unique_ptr<Endpoint> unmatched_;
};

}  // namespace sluice::detail
