#include <sluice/web/detail/api_operation.hpp>

#include <sluice/http/data_buffer.hpp>

namespace sluice::detail {
namespace {

using ParameterPlace = ParameterInfo::Place;
using ResultKind = ResultInfo::Kind;
using TypeShape = json::detail::Shape;

bool is_raw_bytes(const Schema& type) { return type.type != nullptr && *type.type == typeid(DataBuffer); }

/// Text has no null: an optional one is left out instead.
const Schema& without_optional(const Schema& type) { return type.shape == TypeShape::optional ? type.inner() : type; }

bool is_required_text(const Schema& type) {
  return type.shape != TypeShape::optional && type.shape != TypeShape::sequence;
}

json::Value array_schema(json::Value items) { return json::Object{{"type", "array"}, {"items", std::move(items)}}; }

json::Value* find_parameter(json::Value& operation, const json::Value& name, const json::Value& place) {
  if (!operation.contains("parameters")) return nullptr;
  for (json::Value& parameter : operation["parameters"].as_array()) {
    if (parameter["name"] == name && parameter["in"] == place) return &parameter;
  }
  return nullptr;
}

void merge_content(json::Value& holder, const json::Value& other) {
  if (!other.contains("content")) return;
  for (const auto& [type, entry] : other["content"].as_object()) {
    json::Value& own = holder["content"][type];
    own["schema"] = own.is_null() ? entry["schema"] : either_schema(own["schema"], entry["schema"]);
  }
}

class OperationWriter {
 public:
  OperationWriter(const ListedRoute& route, JsonSchemas& schemas) noexcept : route_(route), schemas_(schemas) {}

  json::Value write(const std::vector<std::string>& names) && {
    if (!route_.spec->summary.empty()) operation_["summary"] = route_.spec->summary;
    add_success();
    for (std::size_t index = 0; index < names.size(); ++index)
      add_segment(route_.pattern.segments()[index], names[index]);
    for (const ParameterInfo& parameter : signature().parameters) add_typed(parameter);
    for (const Condition& condition : route_.conditions) add_condition(condition.predicate());
    if (signature().result.may_be_absent) add_problem("404");
    if (!route_.types(Predicate::Kind::accept).empty()) add_problem("406");
    if (!route_.types(Predicate::Kind::content_type).empty()) add_problem("415");
    add_problem("default");
    return std::move(operation_);
  }

 private:
  const Signature& signature() const noexcept { return *route_.spec->handler.signature; }

  void add_problem(std::string_view status) {
    operation_["responses"][status] = json::Object{{"$ref", "#/components/responses/Problem"}};
  }

  void add_parameter(std::string_view name, const char* place, bool required, json::Value schema) {
    if (json::Value* known = find_parameter(operation_, name, place)) {
      if (required) (*known)["required"] = true;
      return;
    }
    operation_["parameters"].push_back(
        json::Object{{"name", name}, {"in", place}, {"required", required}, {"schema", std::move(schema)}});
  }

  void add_segment(const PathPattern::Segment& segment, const std::string& name) {
    if (segment.kind == PathPattern::Segment::Kind::literal) return;
    json::Value schema = json::Object{{"type", "string"}};
    for (const ParameterInfo& parameter : signature().parameters) {
      if (parameter.place != ParameterPlace::path || parameter.name != segment.text) continue;
      schema = schemas_.describe(without_optional(parameter.schema()));
    }
    if (segment.regex && std::as_const(schema)["type"] == "string") schema["pattern"] = segment.regex->anchored_text();
    if (segment.takes_the_rest()) schema["description"] = "The rest of the path, slashes included.";
    add_parameter(name, "path", true, std::move(schema));
  }

  void add_condition(const Predicate& predicate) {
    if (predicate.kind != Predicate::Kind::header && predicate.kind != Predicate::Kind::query) return;
    json::Value schema = json::Object{{"type", "string"}};
    if (predicate.value) schema["const"] = *predicate.value;
    add_parameter(predicate.text, predicate.kind == Predicate::Kind::header ? "header" : "query", true,
                  std::move(schema));
  }

  void add_typed(const ParameterInfo& parameter) {
    if (parameter.place == ParameterPlace::unknown) return;
    add_problem("400");
    const Schema& type = parameter.schema();
    const auto add_text = [&](const char* place) {
      add_parameter(parameter.name, place, is_required_text(type), schemas_.describe(without_optional(type)));
    };
    switch (parameter.place) {
      case ParameterPlace::query: return add_text("query");
      case ParameterPlace::header: return add_text("header");
      case ParameterPlace::cookie: return add_text("cookie");
      case ParameterPlace::query_struct:
        return for_each_text_field(type, [&](std::string_view name, bool required, json::Value schema) {
          add_parameter(name, "query", required, std::move(schema));
        });
      case ParameterPlace::form: return add_form(type);
      case ParameterPlace::body:
      case ParameterPlace::body_stream: return add_body(type, parameter.place == ParameterPlace::body_stream);
      case ParameterPlace::path:
      case ParameterPlace::unknown: return;
    }
  }

  template <class Visit>
  void for_each_text_field(const Schema& record, const Visit& visit) {
    for (std::size_t index = 0; index < record.fields.size(); ++index) {
      const json::Field& field = record.fields[index];
      const Schema& type = record.members[index]();
      if (field.ignored) continue;
      visit(field.name, !field.may_be_missing && is_required_text(type) && type.shape != TypeShape::boolean,
            schemas_.describe_field(record, index, without_optional(type)));
    }
  }

  void add_form(const Schema& record) {
    json::Value form = json::Object{{"type", "object"}};
    for_each_text_field(record, [&](std::string_view name, bool required, json::Value schema) {
      form["properties"][name] = std::move(schema);
      if (required) form["required"].push_back(name);
    });
    add_request_body({media::form, media::multipart_form}, form, true);
    add_problem("415");
  }

  void add_body(const Schema& type, bool streamed) {
    if (is_raw_bytes(type)) return add_request_body({media::octet_stream}, json::Object{}, false);
    const json::Value schema = schemas_.describe(without_optional(type));
    if (type.shape == TypeShape::text && !streamed) return add_request_body({media::text}, schema, false);
    add_problem("415");
    if (streamed) return add_request_body({media::json, media::ndjson}, array_schema(schemas_.describe(type)), true);
    add_request_body({media::json}, schema, type.shape != TypeShape::optional);
  }

  void add_request_body(const std::vector<std::string_view>& usual, const json::Value& schema, bool required) {
    json::Value& body = operation_["requestBody"];
    body["required"] = required;
    for (const std::string& type : declared_or(Predicate::Kind::content_type, usual)) {
      body["content"][type]["schema"] = schema;
    }
  }

  /// The types that the route's conditions name, or else the usual ones.
  std::vector<std::string> declared_or(Predicate::Kind kind, const std::vector<std::string_view>& usual) const {
    std::vector<std::string> types = route_.types(kind);
    if (types.empty()) types.assign(usual.begin(), usual.end());
    for (std::string& type : types) type = std::string(media::essence(type));
    return types;
  }

  void add_success() {
    const ResultInfo& result = signature().result;
    const bool status_is_known = !result.sets_status && result.kind != ResultKind::unknown;
    const bool has_body = result.kind != ResultKind::nothing;
    json::Value& response = operation_["responses"][!status_is_known ? "2XX" : (has_body ? "200" : "204")];
    response["description"] = has_body ? "Success" : "No content";
    if (!has_body) return;
    for (const std::string& type : declared_or(Predicate::Kind::accept, usual_result_types(result))) {
      response["content"][type]["schema"] = result_schema(result, type);
    }
    if (usual_result_types(result).size() > 1) add_problem("406");
  }

  static std::vector<std::string_view> usual_result_types(const ResultInfo& result) {
    if (result.kind == ResultKind::unknown) return {};
    if (result.kind == ResultKind::text) return {media::text};
    if (result.kind == ResultKind::events) return {media::event_stream};
    if (is_raw_bytes(result.schema())) return {media::octet_stream};
    if (result.kind == ResultKind::value) return {media::json};
    return {media::json, media::ndjson, media::event_stream};
  }

  json::Value result_schema(const ResultInfo& result, std::string_view type) {
    const bool is_json = media::is_json(type) || media::is_ndjson(type);
    if (result.kind == ResultKind::text && !is_json) return json::Object{{"type", "string"}};
    if (result.schema == nullptr || is_raw_bytes(result.schema())) return json::Object{};
    const Schema& value = result.schema();
    if (media::is(type, media::event_stream)) return array_schema(event_schema(value));
    if (result.kind == ResultKind::value || !is_json) return schemas_.describe(value);
    return array_schema(schemas_.describe(value));
  }

  json::Value event_schema(const Schema& value) {
    const json::Value text = json::Object{{"type", "string"}};
    json::Value data = text;
    if (value.shape != TypeShape::text) {
      data["contentMediaType"] = media::json;
      data["contentSchema"] = schemas_.describe(value);
    }
    const json::Value retry = json::Object{{"type", "integer"}};
    return json::Object{{"type", "object"},
                        {"properties", json::Object{{"data", data}, {"event", text}, {"id", text}, {"retry", retry}}}};
  }

  const ListedRoute& route_;
  JsonSchemas& schemas_;
  json::Value operation_;
};

void merge_parameters(json::Value& operation, json::Value other) {
  if (operation.contains("parameters")) {
    for (json::Value& own : operation["parameters"].as_array()) {
      json::Value* twin = find_parameter(other, own["name"], own["in"]);
      if (twin == nullptr || (*twin)["required"] == false) own["required"] = false;
      if (twin != nullptr) own["schema"] = either_schema(own["schema"], (*twin)["schema"]);
    }
  }
  if (!other.contains("parameters")) return;
  for (json::Value& added : other["parameters"].as_array()) {
    if (find_parameter(operation, added["name"], added["in"]) != nullptr) continue;
    added["required"] = false;
    operation["parameters"].push_back(added);
  }
}

}  // namespace

json::Value describe_operation(const ListedRoute& route, const std::vector<std::string>& names, JsonSchemas& schemas) {
  return OperationWriter(route, schemas).write(names);
}

void merge_operation(json::Value& operation, const json::Value& other) {
  merge_parameters(operation, other);
  if (operation.contains("requestBody") || other.contains("requestBody")) {
    json::Value& body = operation["requestBody"];
    body["required"] = std::as_const(body)["required"] == true && other["requestBody"]["required"] == true;
    merge_content(body, other["requestBody"]);
  }
  for (const auto& [status, response] : other["responses"].as_object()) {
    const auto [own, added] = operation["responses"].as_object().try_emplace(status, response);
    if (!added) merge_content(own->second, response);
  }
}

}  // namespace sluice::detail
