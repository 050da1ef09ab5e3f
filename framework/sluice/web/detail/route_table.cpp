#include <sluice/web/detail/route_table.hpp>

#include <sluice/http/url.hpp>
#include <sluice/reactive/detail/dispatch.hpp>
#include <sluice/web/detail/endpoint.hpp>

#include <algorithm>
#include <unordered_map>

namespace sluice::detail {
namespace {

Ref<const MatchedRoute> make_matched_route(PathPattern pattern, std::string name,
                                           std::shared_ptr<Environment> environment) {
  auto route = make_ref<MatchedRoute>();
  route->pattern = std::move(pattern);
  route->context = Context().put(std::string(route_key), std::move(name));
  route->environment = std::move(environment);
  return route;
}

/// Chooses among the endpoints whose paths match a request, and remembers how near the others came.
class EndpointChoice {
 public:
  explicit EndpointChoice(RequestState& request) noexcept : request_(request) {}

  bool has_plain_path() const noexcept { return request_.head.has_plain_path; }

  /// `endpoints` share a path, and are in order of rank.
  const Endpoint* choose(const std::vector<Endpoint>& endpoints) {
    const Endpoint* chosen = nullptr;
    for (const Endpoint& endpoint : endpoints) {
      if (chosen != nullptr && (chosen->offers.empty() || chosen->outranks(endpoint))) break;
      if (takes_request(endpoint) && (chosen == nullptr || is_liked_better(endpoint, *chosen))) chosen = &endpoint;
    }
    return chosen;
  }

  /// With none chosen: the answer of the route that came nearest, if it is that route's to give.
  const HandlerFunction* refusal() {
    if (request_.head.method == HttpMethod::OPTIONS && on_path_ != nullptr) return use(*on_path_, on_path_->options);
    if (refused_ == nullptr) return nullptr;
    request_.allowed_methods = 0;
    if (verdict_ == Verdict::other) return nullptr;
    return use(*refused_, verdict_ == Verdict::unacceptable ? refused_->unacceptable : refused_->unsupported_type);
  }

  /// With one chosen: keeps what nearer routes would have answered, for a handler that turns out to have nothing.
  void note_nearer_refusal(const Endpoint& chosen) {
    if (named_depth_ <= chosen.named_depth) [[likely]] {
      return;
    }
    if (refused_ == nullptr) {
      request_.nearer_refusal = method_not_allowed(request_.allowed_methods);
    } else if (verdict_ != Verdict::other) {
      request_.nearer_refusal = refused_->refusal(verdict_);
    }
  }

  const HandlerFunction* use(const Endpoint& endpoint, const HandlerFunction& answer) {
    request_.route = endpoint.route;
    return &answer;
  }

 private:
  bool takes_request(const Endpoint& endpoint) {
    const bool allowed = endpoint.allows(request_.head.method);
    if (allowed && endpoint.conditions.empty()) return true;
    const Verdict verdict = allowed || !endpoint.names_path ? test(endpoint) : Verdict::pass;
    // A route for any path says nothing about this one, unless its other conditions hold.
    if (verdict == Verdict::other && !endpoint.names_path) return false;
    if (!allowed || verdict != Verdict::pass) named_depth_ = std::max(named_depth_, endpoint.named_depth);
    if (!allowed) {
      note_other_method(endpoint);
    } else if (verdict != Verdict::pass && (refused_ == nullptr || verdict > verdict_)) {
      refused_ = &endpoint;
      verdict_ = verdict;
    }
    return allowed && verdict == Verdict::pass;
  }

  Verdict test(const Endpoint& endpoint) {
    request_.route = endpoint.route;
    return test_all(endpoint.conditions, ServerRequest(Ref<RequestState>::share(&request_)));
  }

  void note_other_method(const Endpoint& endpoint) {
    request_.allowed_methods |= endpoint.methods;
    if (request_.head.method != HttpMethod::OPTIONS) return;
    // A preflight goes through the filters of the route that it asks about.
    const HttpMethod asked =
        http::parse_method(request_.head.headers().find("access-control-request-method").value_or(""));
    if (on_path_ == nullptr || (!on_path_->allows(asked) && endpoint.allows(asked))) on_path_ = &endpoint;
  }

  bool is_liked_better(const Endpoint& rival, const Endpoint& chosen) const {
    std::vector<std::string_view> offers(chosen.offers.begin(), chosen.offers.end());
    offers.insert(offers.end(), rival.offers.begin(), rival.offers.end());
    return media::negotiate(request_.head.headers().joined("accept"), offers).value_or(0) >= chosen.offers.size();
  }

  RequestState& request_;
  const Endpoint* on_path_ = nullptr;
  const Endpoint* refused_ = nullptr;
  Verdict verdict_ = Verdict::other;
  /// The greatest among the endpoints that have refused.
  std::size_t named_depth_ = 0;
};

}  // namespace

struct RouteTable::Node {
  struct SegmentHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  /// Among this many, a scan costs less than hashing.
  static constexpr std::size_t few = 12;

  const Node* literal_child(std::string_view text) const {
    if (literals.size() <= few) {
      for (const auto& [key, child] : first_literals) {
        if (key.size() == text.size() && key.front() == text.front() && key == text) return child->get();
      }
      return nullptr;
    }
    const auto found = literals.find(text);
    return found != literals.end() ? found->second.get() : nullptr;
  }

  /// Offers `choice` each node that `path` leads to, the most specific first, until it takes an endpoint.
  const Endpoint* search(std::string_view path, EndpointChoice& choice) const {
    std::string_view below = path;
    const std::string_view segment = http::take_segment(below);
    const Endpoint* found = segment.empty() ? choice.choose(endpoints) : search_children(segment, below, choice);
    if (found == nullptr && rest && is_plain_descent(path)) found = choice.choose(rest->endpoints);
    if (found == nullptr && anything) found = choice.choose(anything->endpoints);
    return found;
  }

  const Endpoint* search_children(std::string_view segment, std::string_view below, EndpointChoice& choice) const {
    if (!literals.empty() || !regexes.empty()) {
      std::string storage;
      const std::string_view text = choice.has_plain_path() ? segment : decoded_segment(segment, storage);
      const Node* literal = literal_child(text);
      const Endpoint* found = literal != nullptr ? literal->search(below, choice) : nullptr;
      for (auto entry = regexes.begin(); found == nullptr && entry != regexes.end(); ++entry) {
        if (entry->first.matches_whole(text)) found = entry->second->search(below, choice);
      }
      if (found != nullptr) return found;
    }
    return variable ? variable->search(below, choice) : nullptr;
  }

  std::unique_ptr<Node>& child(const PathPattern::Segment& segment) {
    using Kind = PathPattern::Segment::Kind;
    if (segment.kind == Kind::literal) {
      const auto [entry, is_new] = literals.try_emplace(segment.text);
      if (is_new && literals.size() <= few) first_literals.emplace_back(entry->first, &entry->second);
      return entry->second;
    }
    if (segment.kind == Kind::variable) return variable;
    if (segment.kind != Kind::regex) return segment.kind == Kind::rest ? rest : anything;
    for (auto& [regex, node] : regexes) {
      if (regex.text() == segment.regex->text()) return node;
    }
    return regexes.emplace_back(*segment.regex, nullptr).second;
  }

  void add(Endpoint endpoint) {
    Node* node = this;
    for (const PathPattern::Segment& segment : endpoint.route->pattern.segments()) {
      std::unique_ptr<Node>& next = node->child(segment);
      if (!next) next = std::make_unique<Node>();
      node = next.get();
    }
    std::vector<Endpoint>& peers = node->endpoints;
    for (const Endpoint& earlier : peers) {
      if (!earlier.takes_same_requests(endpoint)) continue;
      throw std::invalid_argument(endpoint.description + " can never match, because " + earlier.description +
                                  " takes the same requests");
    }
    const auto place =
        std::find_if(peers.begin(), peers.end(), [&](const Endpoint& e) { return endpoint.outranks(e); });
    peers.insert(place, std::move(endpoint));
  }

  std::unordered_map<std::string, std::unique_ptr<Node>, SegmentHash, std::equal_to<>> literals;
  /// The first few of those, side by side in memory.
  std::vector<std::pair<std::string_view, const std::unique_ptr<Node>*>> first_literals;
  std::vector<std::pair<Regex, std::unique_ptr<Node>>> regexes;
  std::unique_ptr<Node> variable;
  std::unique_ptr<Node> rest;
  std::unique_ptr<Node> anything;
  std::vector<Endpoint> endpoints;
};

RouteTable::RouteTable(const RouterFunction& router, const std::shared_ptr<Environment>& environment)
    : root_(std::make_unique<Node>()), no_route_(make_matched_route({}, "an unmatched request", environment)) {
  const RouteScope outermost({}, router.parts());
  unmatched_ = outermost.wrap(&answer_unmatched);
  broken_ = outermost.wrap([](const ServerRequest&) {
    return mono::error<ServerResponse>(IllegalStateError("a route's predicate threw an exception"));
  });
  for (const ListedRoute& listed : list_routes(router)) {
    std::string name = std::string(listed.spec->site.name) + ' ' + listed.pattern.text();
    root_->add(Endpoint(listed, router, make_matched_route(listed.pattern, std::move(name), environment)));
  }
}

RouteTable::~RouteTable() = default;

const HandlerFunction& RouteTable::match(RequestState& request) const {
  const std::string_view path = request.head[request.head.path];
  EndpointChoice choice(request);
  try {
    const Endpoint* found = path == "*" ? nullptr : root_->search(path, choice);
    if (found != nullptr) {
      choice.note_nearer_refusal(*found);
      return *choice.use(*found, found->handler);
    }
  } catch (...) {
    drop_error(Error::current());
    request.route = no_route_;
    return broken_;
  }
  request.route = no_route_;
  const HandlerFunction* refusal = choice.refusal();
  return refusal != nullptr ? *refusal : unmatched_;
}

}  // namespace sluice::detail
