#pragma once

#include <sluice/json/value.hpp>
#include <sluice/web/detail/schema.hpp>

#include <unordered_map>

namespace sluice::detail {

/// Writes types as JSON Schema. Structs and enums become named components, which is what lets one contain itself.
class JsonSchemas {
 public:
  json::Value describe(const Schema& type);
  /// A record's member, of this type, with its validation rules.
  json::Value describe_field(const Schema& record, std::size_t field, const Schema& type);

  /// Adds a component under `name`, or a numbered form if that is taken, and gives the reference to it.
  json::Value add_component(const std::string& name, json::Value schema);
  json::Object take_components() noexcept { return std::move(components_); }

 private:
  json::Value describe_named(const Schema& type);
  json::Value describe_record(const Schema& type);
  std::string reserve_name(const std::string& name);

  std::unordered_map<const Schema*, std::string> names_;
  json::Object components_;
};

/// `name`, with a number after it if `taken` already has that key.
std::string unused_name(const std::string& name, const json::Object& taken);

/// Either schema, or the one if they are equal.
json::Value either_schema(json::Value first, json::Value second);

}  // namespace sluice::detail
