#include <sluice/web/openapi.hpp>

#include <sluice/http/url.hpp>
#include <sluice/web/detail/api_operation.hpp>

#include <bit>
#include <map>

namespace sluice {
namespace detail {
namespace {

constexpr std::string_view problem_schema_text = R"({
  "type": "object",
  "properties": {
    "type": {"type": "string"}, "title": {"type": "string"}, "status": {"type": "integer"},
    "detail": {"type": "string"}, "instance": {"type": "string"}, "request_id": {"type": "string"},
    "errors": {"type": "array", "items": {
      "type": "object",
      "properties": {"field": {"type": "string"}, "message": {"type": "string"}},
      "required": ["field", "message"]}}},
  "required": ["type", "title", "status"]})";

/// A path as the document has it. Patterns that differ only in their variables are one path there.
struct ApiPath {
  explicit ApiPath(const PathPattern& pattern) {
    static constexpr http::CharacterSet plain("-._~!$&'()*+,;=:@");
    for (const PathPattern::Segment& segment : pattern.segments()) {
      const bool is_literal = segment.kind == PathPattern::Segment::Kind::literal;
      names.push_back(segment.text.empty() ? "segment" + std::to_string(names.size() + 1) : segment.text);
      const std::string piece = is_literal ? http::percent_encode(segment.text, plain) : '{' + names.back() + '}';
      text.append("/").append(piece);
      shape.append("/").append(is_literal ? piece : "{}");
      words.append(is_literal ? " " : " by ").append(names.back());
    }
    if (text.empty()) text.push_back('/');
  }

  std::string text;
  std::string shape;
  /// As in ` items by id`.
  std::string words;
  std::vector<std::string> names;
};

std::string camel_case(std::string_view words) {
  static constexpr http::CharacterSet letters_and_digits("");
  std::string name;
  bool starts_word = false;
  for (const char c : words) {
    if (letters_and_digits.contains(c)) name.push_back(starts_word && c >= 'a' ? static_cast<char>(c - 'a' + 'A') : c);
    starts_word = !letters_and_digits.contains(c);
  }
  return name;
}

/// In lower case. HEAD, OPTIONS and TRACE are shown only for a route of their own.
std::vector<std::string> documented_methods(unsigned methods) {
  std::vector<std::string> names;
  for (const std::string_view name : http::method_names) {
    const HttpMethod method = http::parse_method(name);
    const bool is_minor = method == HttpMethod::HEAD || method == HttpMethod::OPTIONS || method == HttpMethod::TRACE;
    if ((methods & method_bit(method)) == 0 || (is_minor && !std::has_single_bit(methods))) continue;
    for (char& c : names.emplace_back(name)) c = http::to_lower(c);
  }
  return names;
}

bool is_documented(const ListedRoute& route) {
  const auto& segments = route.pattern.segments();
  return !route.spec->handler_for && (segments.empty() || segments.back().kind != PathPattern::Segment::Kind::anything);
}

json::Value describe_paths(const RouterFunction& routes, JsonSchemas& schemas) {
  json::Value paths = json::Object{};
  std::map<std::string, ApiPath> by_shape;
  json::Object operation_ids;
  for (const ListedRoute& route : list_routes(routes)) {
    if (!is_documented(route)) continue;
    const ApiPath own(route.pattern);
    const ApiPath& path = by_shape.try_emplace(own.shape, own).first->second;
    const json::Value described = describe_operation(route, path.names, schemas);
    for (const std::string& method : documented_methods(route.methods)) {
      json::Value& operation = paths[path.text][method];
      if (!operation.is_null()) {
        merge_operation(operation, described);
        continue;
      }
      const std::string id = unused_name(camel_case(method + path.words), operation_ids);
      operation_ids[id] = true;
      operation = described;
      operation["operationId"] = id;
    }
  }
  return paths;
}

}  // namespace
}  // namespace detail

std::string openapi_document(const RouterFunction& routes, const ApiInfo& info) {
  detail::JsonSchemas schemas;
  json::Value document = json::Object{{"openapi", "3.1.0"}};
  document["info"] = json::Object{{"title", info.title}, {"version", info.version}};
  if (!info.description.empty()) document["info"]["description"] = info.description;
  document["paths"] = detail::describe_paths(routes, schemas);
  json::Value& problem = document["components"]["responses"]["Problem"];
  problem["description"] = "An error, as RFC 9457 problem details";
  problem["content"][media::problem_json]["schema"] =
      schemas.add_component("ProblemDetails", json::parse<json::Value>(detail::problem_schema_text).value());
  document["components"]["schemas"] = schemas.take_components();
  return json::to_string(document);
}

RouterFunction& RouterFunction::openapi(std::string_view pattern, ApiInfo info, Where where) {
  static constexpr detail::Signature untyped;
  add_route(HttpMethod::GET, pattern, nullptr, {.signature = &untyped}, where);
  parts_.routes.back().handler_for = [info = std::move(info)](const RouterFunction& served) -> HandlerFunction {
    return [response = ServerResponse::ok().content_type(media::json).body(openapi_document(served, info))](
               const ServerRequest&) { return response; };
  };
  return *this;
}

}  // namespace sluice
