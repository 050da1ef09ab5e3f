#include <sluice/web/detail/endpoint.hpp>

#include <sluice/web/detail/then_response.hpp>

#include <bit>
#include <set>

namespace sluice::detail {
namespace {

Mono<ServerResponse> with_produced_type(ServerResponse& response, std::string_view type) {
  const ResponseParts& parts = response.parts();
  const bool is_event_stream = media::is(type, media::event_stream);
  const bool would_mislabel =
      parts.head.default_type == media::json && !media::is_json(type) && !media::is_ndjson(type) && !is_event_stream;
  if (parts.head.has_own_type || !parts.body || parts.head.status >= 300 || would_mislabel) return response.build();
  const Ref<const ResponseBody> body = parts.body;
  response.content_type(type).header("Vary", "Accept");
  // Only a body that is set after this type is framed as an event.
  if (is_event_stream && body->kind == ResponseBody::Kind::bytes) return response.body(std::string(body->bytes));
  return response.build();
}

HandlerFunction producing(HandlerFunction handler, const std::vector<std::string>& types) {
  if (types.empty()) return handler;
  return [handler = std::move(handler), types](const ServerRequest& request) {
    const std::vector<std::string_view> offers(types.begin(), types.end());
    const std::size_t chosen = media::negotiate(request.headers().joined("accept"), offers).value_or(0);
    return then_response({"produces"}, handler(request), [type = types[chosen]](ServerResponse& response) {
      return with_produced_type(response, type);
    });
  };
}

HandlerFunction refusing(const ResponseStatusException& refusal) {
  return [refusal](const ServerRequest&) { return mono::error<ServerResponse>(refusal); };
}

std::string allow_header(unsigned allowed) {
  allowed |= method_bit(HttpMethod::OPTIONS);
  std::string allow;
  for (const std::string_view method : http::method_names) {
    if ((allowed & method_bit(http::parse_method(method))) != 0) allow.append(allow.empty() ? "" : ", ").append(method);
  }
  return allow;
}

std::set<std::string> condition_keys(const std::vector<Condition>& conditions) {
  std::set<std::string> keys;
  for (const Condition& condition : conditions) keys.insert(condition.key());
  return keys;
}

}  // namespace

Endpoint::Endpoint(const ListedRoute& listed, const RouterFunction& served, Ref<const MatchedRoute> matched)
    : methods(listed.methods),
      names_path(listed.names_path),
      conditions(listed.conditions),
      offers(listed.types(Predicate::Kind::accept)),
      body_types(listed.types(Predicate::Kind::content_type)),
      route(std::move(matched)),
      description(listed.describe()),
      options(listed.scope.wrap(&answer_unmatched)) {
  const std::vector<PathPattern::Segment>& segments = route->pattern.segments();
  for (std::size_t index = 0; index < segments.size(); ++index) {
    if (segments[index].kind == PathPattern::Segment::Kind::literal) named_depth = index + 1;
  }
  const RouteSpec& spec = *listed.spec;
  handler =
      listed.scope.wrap(producing(spec.handler_for ? spec.handler_for(served) : spec.handler.function, spec.produces));
  if (conditions.empty()) return;
  unsupported_type = listed.scope.wrap(refusing(refusal(Verdict::unsupported_type)));
  unacceptable = listed.scope.wrap(refusing(refusal(Verdict::unacceptable)));
}

ResponseStatusException Endpoint::refusal(Verdict verdict) const {
  const bool is_for_accept = verdict == Verdict::unacceptable;
  const char* opening = is_for_accept ? "this can be sent as " : "expected Content-Type ";
  std::string detail;
  for (const std::string& type : is_for_accept ? offers : body_types) {
    detail.append(detail.empty() ? opening : " or ").append(media::essence(type));
  }
  return ResponseStatusException(is_for_accept ? 406 : 415, detail);
}

bool Endpoint::outranks(const Endpoint& other) const noexcept {
  const int wider_by = std::popcount(methods) - std::popcount(other.methods);
  return wider_by != 0 ? wider_by < 0 : conditions.size() > other.conditions.size();
}

bool Endpoint::takes_same_requests(const Endpoint& other) const {
  return methods == other.methods && condition_keys(conditions) == condition_keys(other.conditions);
}

Error method_not_allowed(unsigned allowed) {
  const std::string allow = allow_header(allowed);
  return ResponseStatusException(405, "this path takes " + allow).header("Allow", allow);
}

Mono<ServerResponse> answer_unmatched(const ServerRequest& request) {
  const unsigned allowed = request.state()->allowed_methods;
  if (request.path() == "*") return ServerResponse::no_content().build();
  if (allowed == 0) return mono::error(nothing_found());
  if (request.method() != HttpMethod::OPTIONS) return mono::error(method_not_allowed(allowed));
  return ServerResponse::no_content().header("Allow", allow_header(allowed)).build();
}

}  // namespace sluice::detail
