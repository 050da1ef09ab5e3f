#pragma once

#include <sluice/web/rules.hpp>

#include <span>
#include <typeinfo>

namespace sluice::detail {

struct Schema;

/// A function, since a type may contain itself.
using SchemaOf = const Schema& (*)();

/// A C++ type as constant data. Every route carries these, so they hold next to no code; OpenAPI is made from them.
struct Schema {
  json::detail::Shape shape = json::detail::Shape::unsupported;
  /// For a record or an enum.
  const std::type_info* type = nullptr;
  /// What an optional, a sequence or a map holds; what a converted type is written as.
  SchemaOf inner = nullptr;
  /// What a converted type is read as.
  SchemaOf read_as = nullptr;
  std::span<const json::Field> fields;
  /// One for each field.
  const SchemaOf* members = nullptr;
  const RuleList& (*rules)() = nullptr;
  std::string_view (*enumerator)(std::size_t index) = nullptr;
  /// An enum's names, a number's bytes, or the elements of a std::array.
  std::size_t size = 0;
  bool is_unsigned = false;
  bool is_date = false;
};

template <class T>
const Schema& schema_of();

template <class... M>
inline constexpr SchemaOf member_schemas[] = {&schema_of<std::remove_const_t<M>>..., nullptr};

template <class T>
consteval Schema make_schema() {
  namespace types = json::detail;
  using types::Shape;
  constexpr Shape shape = types::shape_of<T>;
  Schema schema{.shape = shape};
  if constexpr (shape == Shape::integer || shape == Shape::floating) {
    schema.size = sizeof(T);
    schema.is_unsigned = std::is_unsigned_v<T>;
  } else if constexpr (shape == Shape::time) {
    schema.is_date = types::time_form<T> == types::TimeForm::date;
  } else if constexpr (shape == Shape::enumeration) {
    schema.type = &typeid(T);
    schema.size = json::enum_names<T>.size();
    schema.enumerator = [](std::size_t index) { return json::enum_names<T>[index].name; };
  } else if constexpr (shape == Shape::optional) {
    schema.inner = &schema_of<std::remove_const_t<typename T::value_type>>;
  } else if constexpr (shape == Shape::map) {
    schema.inner = &schema_of<typename T::mapped_type>;
  } else if constexpr (shape == Shape::sequence) {
    schema.inner = &schema_of<types::ElementOf<T>>;
    if constexpr (types::is_std_array<T>) schema.size = std::tuple_size_v<T>;
  } else if constexpr (shape == Shape::converted) {
    if constexpr (types::HasToJson<T>) schema.inner = &schema_of<types::WrittenAs<T>>;
    if constexpr (types::HasFromJson<T>) schema.read_as = &schema_of<types::ReadAs<T>>;
  } else if constexpr (shape == Shape::record) {
    schema.type = &typeid(T);
    schema.fields = json::fields<T>;
    schema.members = []<class... M>(types::TypeList<M...>) { return member_schemas<M...>; }(types::FieldTypes<T>{});
    if constexpr (declares_rules<T>()) schema.rules = &Rules<T>::declared;
  }
  return schema;
}

template <class T>
const Schema& schema_of() {
  static constexpr Schema schema = make_schema<T>();
  return schema;
}

}  // namespace sluice::detail
