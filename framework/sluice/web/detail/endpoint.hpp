#pragma once

#include <sluice/web/detail/route_list.hpp>

namespace sluice::detail {

/// A route made ready for one loop, with its filters and error handlers around each of its answers.
struct Endpoint {
  Endpoint(const ListedRoute& listed, const RouterFunction& served, Ref<const MatchedRoute> matched);

  bool allows(HttpMethod method) const noexcept { return (methods & method_bit(method)) != 0; }
  /// Whether it is tried first on one path: it has fewer methods, or else more conditions.
  bool outranks(const Endpoint& other) const noexcept;
  bool takes_same_requests(const Endpoint& other) const;

  unsigned methods;
  bool names_path;
  std::vector<Condition> conditions;
  /// The types that it wants Accept to allow.
  std::vector<std::string> offers;
  Ref<const MatchedRoute> route;
  std::string description;

  HandlerFunction handler;
  /// The automatic OPTIONS; and, if it has conditions, 415 and 406.
  HandlerFunction options;
  HandlerFunction unsupported_type;
  HandlerFunction unacceptable;
};

/// Answers a request that no route takes, from its `allowed_methods`: OPTIONS, 405 or 404.
Mono<ServerResponse> answer_unmatched(const ServerRequest& request);

}  // namespace sluice::detail
