#include <sluice/web/request_predicate.hpp>

#include <sluice/web/detail/predicate.hpp>

namespace sluice {

using detail::Predicate;

RequestPredicate::RequestPredicate(Predicate node) : node_(std::make_shared<const Predicate>(std::move(node))) {}

RequestPredicate::RequestPredicate(detail::Function<bool(const ServerRequest&)> test)
    : RequestPredicate(Predicate{.kind = Predicate::Kind::custom, .test = std::move(test)}) {}

RequestPredicate operator&&(const RequestPredicate& left, const RequestPredicate& right) {
  return RequestPredicate(Predicate{.kind = Predicate::Kind::both, .operands = {left.node_, right.node_}});
}

RequestPredicate operator||(const RequestPredicate& left, const RequestPredicate& right) {
  return RequestPredicate(Predicate{.kind = Predicate::Kind::either, .operands = {left.node_, right.node_}});
}

RequestPredicate operator!(const RequestPredicate& predicate) {
  if (predicate.node_->kind == Predicate::Kind::method) {
    const unsigned others = detail::every_method & ~predicate.node_->methods;
    return RequestPredicate(Predicate{.kind = Predicate::Kind::method, .methods = others});
  }
  return RequestPredicate(Predicate{.kind = Predicate::Kind::negation, .operands = {predicate.node_}});
}

RequestPredicate predicates::method(HttpMethod wanted) {
  const unsigned implied = wanted == HttpMethod::GET ? detail::method_bit(HttpMethod::HEAD) : 0;
  return RequestPredicate(Predicate{.kind = Predicate::Kind::method, .methods = detail::method_bit(wanted) | implied});
}

RequestPredicate predicates::path(std::string pattern) {
  return RequestPredicate(Predicate{Predicate::Kind::path, std::move(pattern)});
}

RequestPredicate predicates::accept(std::string_view type) {
  return RequestPredicate(Predicate{Predicate::Kind::accept, std::string(type)});
}

RequestPredicate predicates::content_type(std::string_view type) {
  return RequestPredicate(Predicate{Predicate::Kind::content_type, std::string(type)});
}

RequestPredicate predicates::header(std::string name, std::optional<std::string> value) {
  return RequestPredicate(Predicate{Predicate::Kind::header, std::move(name), std::move(value)});
}

RequestPredicate predicates::query_param(std::string name, std::optional<std::string> value) {
  return RequestPredicate(Predicate{Predicate::Kind::query, std::move(name), std::move(value)});
}

}  // namespace sluice
