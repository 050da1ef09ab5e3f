#include <sluice/web/detail/json_schemas.hpp>

#include <sluice/http/text.hpp>

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace sluice::detail {
namespace {

using json::detail::Shape;

/// `shop::Page<shop::Item>` becomes `Page_Item`.
std::string component_name(const std::type_info& type) {
  const std::unique_ptr<char, void (*)(void*)> spelt(abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr),
                                                     std::free);
  static constexpr http::CharacterSet word_characters("_");
  std::string name;
  // Where the qualified name at each depth of brackets began.
  std::vector<std::size_t> starts{0};
  for (const char c : std::string_view(spelt ? spelt.get() : type.name())) {
    if (word_characters.contains(c)) name.push_back(c);
    if (c == ':') name.resize(starts.back());
    if ((c == '>' || c == ',') && starts.size() > 1) starts.pop_back();
    if (c == '<' || c == ',') starts.push_back(name.append("_").size());
  }
  return name.empty() ? "Type" : name;
}

json::Value schema_reference(const std::string& name) { return json::Object{{"$ref", "#/components/schemas/" + name}}; }

json::Value integer_schema(const Schema& type) {
  json::Value schema = json::Object{{"type", "integer"}};
  const std::size_t bits = type.size * 8 - (type.is_unsigned ? 0 : 1);
  if (bits < 64) schema["format"] = bits < 32 ? "int32" : "int64";
  if (type.is_unsigned) schema["minimum"] = 0;
  if (bits == 31 || bits >= 63) return schema;
  if (!type.is_unsigned) schema["minimum"] = -(std::int64_t{1} << bits);
  schema["maximum"] = (std::int64_t{1} << bits) - 1;
  return schema;
}

json::Value nullable_schema(json::Value schema) {
  if (!std::as_const(schema)["type"].is_string())
    return either_schema(std::move(schema), json::Object{{"type", "null"}});
  if (schema["type"] != "null") schema["type"] = json::Array{schema["type"], "null"};
  return schema;
}

}  // namespace

std::string unused_name(const std::string& name, const json::Object& taken) {
  std::string unused = name;
  for (int number = 2; taken.contains(unused); ++number) unused = name + std::to_string(number);
  return unused;
}

json::Value either_schema(json::Value first, json::Value second) {
  if (first == second) return first;
  return json::Object{{"anyOf", json::Array{std::move(first), std::move(second)}}};
}

json::Value JsonSchemas::describe(const Schema& type) {
  switch (type.shape) {
    case Shape::null: return json::Object{{"type", "null"}};
    case Shape::boolean: return json::Object{{"type", "boolean"}};
    case Shape::integer: return integer_schema(type);
    case Shape::floating: return json::Object{{"type", "number"}, {"format", type.size == 4 ? "float" : "double"}};
    case Shape::text: return json::Object{{"type", "string"}};
    case Shape::time: return json::Object{{"type", "string"}, {"format", type.is_date ? "date" : "date-time"}};
    case Shape::optional: return nullable_schema(describe(type.inner()));
    case Shape::map: return json::Object{{"type", "object"}, {"additionalProperties", describe(type.inner())}};
    case Shape::sequence: {
      json::Value list = json::Object{{"type", "array"}, {"items", describe(type.inner())}};
      if (type.size != 0) list["minItems"] = list["maxItems"] = type.size;
      return list;
    }
    case Shape::converted:
      if (type.inner == nullptr || type.read_as == nullptr) return describe((type.inner ? type.inner : type.read_as)());
      return either_schema(describe(type.inner()), describe(type.read_as()));
    case Shape::enumeration:
    case Shape::record: return describe_named(type);
    case Shape::dynamic:
    case Shape::unsupported: break;
  }
  return json::Object{};
}

json::Value JsonSchemas::describe_field(const Schema& record, std::size_t field, const Schema& type) {
  json::Value schema = describe(type);
  if (record.rules == nullptr) return schema;
  for (const Rule& rule : record.rules()) {
    if (rule.field != field) continue;
    if (rule.keyword.empty()) {
      const bool is_first = !schema.contains("description");
      schema["description"] = is_first ? rule.message : schema["description"].as_string() + "; " + rule.message;
      continue;
    }
    json::Value argument = json::parse<json::Value>(rule.argument).value();
    if (rule.keyword == "pattern" && schema.contains("pattern")) {
      schema["allOf"].push_back(json::Object{{"pattern", std::move(argument)}});
    } else {
      schema[rule.keyword] = std::move(argument);
    }
  }
  return schema;
}

json::Value JsonSchemas::add_component(const std::string& name, json::Value schema) {
  const std::string reserved = reserve_name(name);
  components_[reserved] = std::move(schema);
  return schema_reference(reserved);
}

json::Value JsonSchemas::describe_named(const Schema& type) {
  if (const auto known = names_.find(&type); known != names_.end()) return schema_reference(known->second);
  const std::string name = names_[&type] = reserve_name(component_name(*type.type));
  if (type.shape == Shape::record) {
    components_[name] = describe_record(type);
  } else {
    json::Array values;
    for (std::size_t index = 0; index < type.size; ++index) values.emplace_back(type.enumerator(index));
    components_[name] = json::Object{{"type", "string"}, {"enum", std::move(values)}};
  }
  return schema_reference(name);
}

json::Value JsonSchemas::describe_record(const Schema& type) {
  json::Value record = json::Object{{"type", "object"}, {"properties", json::Object{}}};
  for (std::size_t index = 0; index < type.fields.size(); ++index) {
    const json::Field& field = type.fields[index];
    if (field.ignored) continue;
    record["properties"][field.name] = describe_field(type, index, type.members[index]());
    if (!field.may_be_missing) record["required"].push_back(field.name);
  }
  return record;
}

std::string JsonSchemas::reserve_name(const std::string& name) {
  return components_.try_emplace(unused_name(name, components_), nullptr).first->first;
}

}  // namespace sluice::detail
