#pragma once

#include <sluice/web/server_request.hpp>

#include <memory>

namespace sluice {

namespace detail {
struct Predicate;
}

/// A condition for a route to take a request. Make one with `predicates::`, and combine them with `&&`, `||` and `!`.
class RequestPredicate {
 public:
  /// One of your own. It is called on every loop, while the route is being chosen.
  explicit RequestPredicate(detail::Function<bool(const ServerRequest&)> test);

  friend RequestPredicate operator&&(const RequestPredicate& left, const RequestPredicate& right);
  friend RequestPredicate operator||(const RequestPredicate& left, const RequestPredicate& right);
  friend RequestPredicate operator!(const RequestPredicate& predicate);

  // For the framework.

  explicit RequestPredicate(detail::Predicate node);
  const std::shared_ptr<const detail::Predicate>& node() const noexcept { return node_; }

 private:
  std::shared_ptr<const detail::Predicate> node_;
};

namespace predicates {

/// GET takes in HEAD.
RequestPredicate method(HttpMethod wanted);
/// A pattern, as for a route. In `nest`, it is a prefix.
RequestPredicate path(std::string pattern);
/// The Accept header allows this type, or is absent. A request that only this refuses gets 406.
RequestPredicate accept(std::string_view type);
/// The body is of this type, which may be a range such as `image/*`. A request that only this refuses gets 415.
RequestPredicate content_type(std::string_view type);
/// The header is there; with `value`, one of its lines is exactly that.
RequestPredicate header(std::string name, std::optional<std::string> value = {});
/// The same for a decoded query parameter.
RequestPredicate query_param(std::string name, std::optional<std::string> value = {});

}  // namespace predicates
}  // namespace sluice
