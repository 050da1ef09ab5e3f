#include <sluice/web/detail/route_table.hpp>

#include <sluice/http/url.hpp>
#include <sluice/reactive/detail/dispatch.hpp>
#include <sluice/web/detail/open_stream.hpp>

#include <unordered_map>

namespace sluice::detail {
namespace {

constexpr unsigned method_bit(HttpMethod method) { return 1U << static_cast<unsigned>(method); }

/// Answers a request that no route takes: OPTIONS, 405 or 404.
Mono<ServerResponse> answer_unmatched(const ServerRequest& request) {
  unsigned allowed = request.state()->allowed_methods;
  if (request.path() == "*") return ServerResponse::no_content().build();
  if (allowed == 0) return mono::error(nothing_found());
  allowed |= method_bit(HttpMethod::OPTIONS);
  if ((allowed & method_bit(HttpMethod::GET)) != 0) allowed |= method_bit(HttpMethod::HEAD);
  std::string allow;
  for (const std::string_view method : http::method_names) {
    if ((allowed & method_bit(http::parse_method(method))) != 0) allow.append(allow.empty() ? "" : ", ").append(method);
  }
  if (request.method() == HttpMethod::OPTIONS) return ServerResponse::no_content().header("Allow", allow).build();
  return mono::error(ResponseStatusException(405, "this path takes " + allow).header("Allow", allow));
}

HandlerFunction wrap_in_filters(HandlerFunction handler, const std::vector<FilterFunction>& filters) {
  if (filters.empty()) return handler;
  HandlerFunction wrapped = [handler = std::move(handler)](const ServerRequest& request) {
    return resolve_response(request, handler(request));
  };
  for (auto filter = filters.rbegin(); filter != filters.rend(); ++filter) {
    wrapped = [around = *filter, next = std::move(wrapped)](const ServerRequest& request) {
      return around(request, next);
    };
  }
  return wrapped;
}

struct SegmentHash : std::hash<std::string_view> {
  using is_transparent = void;
};

}  // namespace

struct RouteTable::Endpoint {
  HttpMethod method;
  Site site;
  Ref<const MatchedRoute> route;
  HandlerFunction handler;
  /// `answer_unmatched` inside this route's filters, so that they see the automatic OPTIONS.
  HandlerFunction options;
};

struct RouteTable::Node {
  const Endpoint* endpoint_for(HttpMethod method) const noexcept {
    for (const Endpoint& endpoint : endpoints) {
      if (endpoint.method == method) return &endpoint;
    }
    return method == HttpMethod::HEAD ? endpoint_for(HttpMethod::GET) : nullptr;
  }

  /// Calls `accept` on each node that `path` leads to, the most literal first, until one gives an endpoint.
  template <class Accept>
  const Endpoint* search(std::string_view path, const Accept& accept) const {
    const std::string_view segment = http::take_segment(path);
    if (segment.empty()) return accept(*this);
    if (!literals.empty()) {
      const bool encoded = segment.find('%') != std::string_view::npos;
      const auto literal = encoded ? literals.find(http::decode_path_segment(segment)) : literals.find(segment);
      if (const Endpoint* found = literal != literals.end() ? literal->second->search(path, accept) : nullptr)
        return found;
    }
    return variable ? variable->search(path, accept) : nullptr;
  }

  std::unordered_map<std::string, std::unique_ptr<Node>, SegmentHash, std::equal_to<>> literals;
  std::unique_ptr<Node> variable;
  std::vector<Endpoint> endpoints;
};

RouteTable::RouteTable(const RouterFunction& router, std::shared_ptr<Environment> environment)
    : environment_(std::move(environment)), root_(std::make_unique<Node>()), unmatched_(std::make_unique<Endpoint>()) {
  unmatched_->route = describe_route({}, "an unmatched request");
  unmatched_->handler = wrap_in_filters(&answer_unmatched, router.filters_);
  add_all(router, "", {});
}

RouteTable::~RouteTable() = default;

const HandlerFunction& RouteTable::match(RequestState& request) const {
  const std::string_view path = request.head[request.head.path];
  const HttpMethod method = request.head.method;
  const Endpoint* on_path = nullptr;
  const auto accept = [&](const Node& node) -> const Endpoint* {
    if (const Endpoint* endpoint = node.endpoint_for(method)) return endpoint;
    for (const Endpoint& other : node.endpoints) {
      request.allowed_methods |= method_bit(other.method);
      if (on_path == nullptr) on_path = &other;
    }
    return nullptr;
  };
  const Endpoint* found = path == "*" ? nullptr : root_->search(path, accept);
  if (found == nullptr && on_path != nullptr && method == HttpMethod::OPTIONS) {
    request.route = on_path->route;
    return on_path->options;
  }
  if (found == nullptr) found = unmatched_.get();
  request.route = found->route;
  return found->handler;
}

void RouteTable::add_all(const RouterFunction& router, const std::string& prefix, std::vector<FilterFunction> filters) {
  filters.insert(filters.end(), router.filters_.begin(), router.filters_.end());
  for (const RouteSpec& spec : router.routes_) add(spec, prefix, filters);
  for (const RouterFunction& nested : router.nested_) add_all(nested, prefix + '/' + nested.prefix_, filters);
}

void RouteTable::add(const RouteSpec& spec, const std::string& prefix, const std::vector<FilterFunction>& filters) {
  const Site site{name(spec.method).data(), spec.where};
  PathPattern pattern;
  try {
    pattern = PathPattern(prefix + '/' + spec.pattern);
  } catch (const std::invalid_argument& problem) {
    throw std::invalid_argument(describe(site) + " " + spec.pattern + ": " + problem.what());
  }
  Node* node = root_.get();
  for (const PathPattern::Segment& segment : pattern.segments()) {
    auto& child = segment.kind == PathPattern::Segment::Kind::literal ? node->literals[segment.text] : node->variable;
    if (!child) child = std::make_unique<Node>();
    node = child.get();
  }
  for (const Endpoint& earlier : node->endpoints) {
    if (earlier.method != spec.method) continue;
    throw std::invalid_argument(describe(site) + " " + pattern.text() + " can never match, because " +
                                describe(earlier.site) + " " + earlier.route->pattern.text() +
                                " takes the same requests");
  }
  std::string route_name = std::string(site.name) + ' ' + pattern.text();
  node->endpoints.push_back({spec.method, site, describe_route(std::move(pattern), std::move(route_name)),
                             wrap_in_filters(spec.handler, filters), wrap_in_filters(&answer_unmatched, filters)});
}

Ref<const MatchedRoute> RouteTable::describe_route(PathPattern pattern, std::string name) const {
  auto route = make_ref<MatchedRoute>();
  route->pattern = std::move(pattern);
  route->context = Context().put(std::string(route_key), std::move(name));
  route->environment = environment_;
  return route;
}

}  // namespace sluice::detail
