#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include <sluice/json/enum_names.hpp>
#include <sluice/json/fields.hpp>
#include <sluice/json/iso8601.hpp>
#include <sluice/json/mapping.hpp>

namespace sluice::json {
class Value;
}

namespace sluice::json::detail {

template <class T, class... Choices>
concept OneOf = (std::is_same_v<T, Choices> || ...);

/// Character types are left out, since they could mean either a number or text.
template <class T>
concept Integer =
    std::is_integral_v<T> && sizeof(T) <= 8 && !OneOf<T, bool, char, wchar_t, char8_t, char16_t, char32_t>;

template <class T>
concept HasToJson = requires(const T& value) { Mapping<T>::to_json(value); };

template <class T>
concept HasFromJson = requires { &Mapping<T>::from_json; };

template <class Result, class Parameter>
std::remove_cvref_t<Parameter> parameter_of(Result (*function)(Parameter));

template <class T>
using WrittenAs = std::remove_cvref_t<decltype(Mapping<T>::to_json(std::declval<const T&>()))>;

template <class T>
using ReadAs = decltype(parameter_of(&Mapping<T>::from_json));

template <class T>
using ElementOf = std::remove_cvref_t<decltype(*std::begin(std::declval<const T&>()))>;

template <class T>
concept Iterable = requires(const T& range) { std::begin(range) != std::end(range); };

template <class T>
inline constexpr bool is_std_array = false;
template <class T, std::size_t N>
inline constexpr bool is_std_array<std::array<T, N>> = true;

/// The one classification of C++ types that the reader, the writer and the concepts share.
enum class Shape {
  unsupported,
  converted,
  dynamic,
  null,
  boolean,
  integer,
  floating,
  text,
  enumeration,
  time,
  optional,
  map,
  sequence,
  record
};

template <class T>
consteval Shape classify() {
  if constexpr (std::is_void_v<T> || std::is_function_v<T>) {
    return Shape::unsupported;
  } else if constexpr (std::is_same_v<T, Value>) {
    return Shape::dynamic;
  } else if constexpr (HasToJson<T> || HasFromJson<T>) {
    return Shape::converted;
  } else if constexpr (ListsMembers<T>) {
    return Shape::record;
  } else if constexpr (OneOf<T, std::nullptr_t, std::nullopt_t>) {
    return Shape::null;
  } else if constexpr (std::is_same_v<T, bool>) {
    return Shape::boolean;
  } else if constexpr (Integer<T>) {
    return Shape::integer;
  } else if constexpr (OneOf<T, float, double>) {
    return Shape::floating;
  } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
    return Shape::text;
  } else if constexpr (NamedEnum<T>) {
    return Shape::enumeration;
  } else if constexpr (TimePoint<T>) {
    return Shape::time;
  } else if constexpr (is_optional<T>) {
    return Shape::optional;
  } else if constexpr (requires(T& map, typename T::key_type key) { map.at(key); }) {
    return Shape::map;
  } else if constexpr (Iterable<T>) {
    // A filesystem path is a range of paths, which would never end.
    return std::is_same_v<ElementOf<T>, T> ? Shape::unsupported : Shape::sequence;
  } else {
    return PlainStruct<T> ? Shape::record : Shape::unsupported;
  }
}

template <class T>
inline constexpr Shape shape_of = classify<T>();

}  // namespace sluice::json::detail
