#include <sluice/web/detail/route_list.hpp>

#include <unordered_set>

namespace sluice::detail {
namespace {

/// One way for a request to satisfy the predicates of nested routers so far.
struct WayIn {
  unsigned methods = every_method;
  std::string prefix;
  std::vector<Condition> conditions;
  /// Whether the latest predicate added to the prefix.
  bool names_path = false;
};

std::vector<WayIn> narrow(const std::vector<WayIn>& ways, const RequestPredicate& predicate) {
  std::vector<WayIn> narrowed;
  for (const Alternative& alternative : alternatives(predicate.node())) {
    for (WayIn way : ways) {
      way.methods &= alternative.methods;
      for (const auto& condition : alternative.conditions) way.conditions.emplace_back(condition, way.prefix);
      way.names_path = alternative.path.has_value();
      if (way.names_path) way.prefix.append("/").append(*alternative.path);
      if (way.methods != 0) narrowed.push_back(std::move(way));
    }
  }
  if (narrowed.empty()) throw std::invalid_argument("it can never match, because its predicates leave it no method");
  return narrowed;
}

RequestPredicate whole_predicate(const RouteSpec& spec) {
  std::optional<RequestPredicate> acceptable;
  for (const std::string& type : spec.produces) {
    acceptable = acceptable ? *acceptable || predicates::accept(type) : predicates::accept(type);
  }
  return acceptable ? spec.predicate && *acceptable : spec.predicate;
}

/// Has each struct declare its rules now, so that a bad one stops the start-up and not a request.
void declare_rules(SchemaOf type, std::unordered_set<const Schema*>& seen) {
  if (type == nullptr || !seen.insert(&type()).second) return;
  const Schema& schema = type();
  if (schema.rules != nullptr) schema.rules();
  declare_rules(schema.inner, seen);
  for (std::size_t index = 0; index < schema.fields.size(); ++index) declare_rules(schema.members[index], seen);
}

void check_parameters(const ListedRoute& route) {
  std::unordered_set<const Schema*> seen;
  for (const ParameterInfo& parameter : route.spec->handler.signature->parameters) {
    declare_rules(parameter.schema, seen);
    if (parameter.place != ParameterInfo::Place::path || route.pattern.has_variable(parameter.name)) continue;
    std::string problem = "the handler takes Path<" + http::in_quotes(parameter.name) + ">, but ";
    throw std::invalid_argument(problem.append(route.pattern.text()).append(" has no {").append(parameter.name) + '}');
  }
}

template <class Step>
void blaming(const Site& site, const std::string& pattern, const Step& step) {
  try {
    step();
  } catch (const std::invalid_argument& problem) {
    throw std::invalid_argument(describe(site) + (pattern.empty() ? "" : " ") + pattern + ": " + problem.what());
  }
}

void list_router(const RouterParts& router, std::vector<WayIn> ways, const RouteScope& outer,
                 std::vector<ListedRoute>& routes) {
  if (router.entry) blaming({"nest", router.entry_line}, "", [&] { ways = narrow(ways, *router.entry); });
  const RouteScope scope(outer, router);
  for (const RouteSpec& spec : router.routes) {
    blaming(spec.site, spec.pattern, [&] {
      for (WayIn& way : narrow(ways, whole_predicate(spec))) {
        routes.push_back({&spec, way.methods, PathPattern(way.names_path ? way.prefix : way.prefix + "/**"),
                          way.names_path, std::move(way.conditions), scope});
        check_parameters(routes.back());
      }
    });
  }
  for (const RouterFunction& nested : router.nested) list_router(nested.parts(), ways, scope, routes);
}

}  // namespace

std::string ListedRoute::describe() const { return detail::describe(spec->site) + ' ' + pattern.text(); }

std::vector<std::string> ListedRoute::types(Predicate::Kind kind) const {
  std::vector<std::string> found;
  for (const Condition& condition : conditions) condition.list_types(kind, found);
  return found;
}

std::vector<ListedRoute> list_routes(const RouterFunction& router) {
  std::vector<ListedRoute> routes;
  list_router(router.parts(), {WayIn()}, {}, routes);
  return routes;
}

}  // namespace sluice::detail
