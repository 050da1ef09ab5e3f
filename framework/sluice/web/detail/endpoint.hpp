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
  /// The 415 or 406.
  ResponseStatusException refusal(Verdict verdict) const;

  unsigned methods;
  bool names_path;
  std::vector<Condition> conditions;
  /// The types that it wants Accept to allow.
  std::vector<std::string> offers;
  /// Those that it wants Content-Type to be.
  std::vector<std::string> body_types;
  Ref<const MatchedRoute> route;
  /// How many segments its pattern has, up to its last literal one.
  std::size_t named_depth = 0;
  std::string description;

  HandlerFunction handler;
  /// The automatic OPTIONS; and, if it has conditions, 415 and 406.
  HandlerFunction options;
  HandlerFunction unsupported_type;
  HandlerFunction unacceptable;
};

/// The 405 for a path that has the `allowed` methods.
Error method_not_allowed(unsigned allowed);

/// Answers a request that no route takes, from its `allowed_methods`: OPTIONS, 405 or 404.
Mono<ServerResponse> answer_unmatched(const ServerRequest& request);

}  // namespace sluice::detail
