#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include <sluice/json/detail/spelling.hpp>
#include <sluice/json/mapping.hpp>

namespace sluice::json {
namespace detail {

template <class E>
inline constexpr int lowest_scanned = std::is_signed_v<std::underlying_type_t<E>> ? -128 : 0;

template <class E>
inline constexpr int scanned_count = std::is_same_v<std::underlying_type_t<E>, bool> ? 2
                                     : sizeof(E) == 1                                ? 256
                                                                                     : 256 - lowest_scanned<E>;

/// Clang refuses a static_cast to a value outside the range of an enum that has no fixed type.
template <class E>
consteval E scanned_value(int index) {
  return __builtin_bit_cast(E, static_cast<std::underlying_type_t<E>>(lowest_scanned<E> + index));
}

template <class E, std::size_t Capacity>
struct NameList {
  std::array<EnumName<E>, Capacity> entries{};
  std::size_t size = 0;

  constexpr void add_if_new(EnumName<E> entry) {
    for (std::size_t i = 0; i != size; ++i) {
      if (entries[i].value == entry.value) return;
    }
    entries[size++] = entry;
  }
};

template <class E>
consteval std::size_t mapped_name_count() {
  if constexpr (requires { Mapping<E>::names; }) {
    return std::size(Mapping<E>::names);
  } else {
    return 0;
  }
}

template <class E, int... I>
consteval auto find_names(std::integer_sequence<int, I...> /*scanned*/) {
  NameList<E, sizeof...(I) + mapped_name_count<E>()> list;
  if constexpr (mapped_name_count<E>() != 0) {
    for (const EnumName<E>& entry : Mapping<E>::names) list.entries[list.size++] = entry;
  }
  const std::string_view spelt[] = {spelling<scanned_value<E>(I)>()...};
  for (int i = 0; i != scanned_count<E>; ++i) {
    if (!spelt[i].empty()) list.add_if_new({scanned_value<E>(i), spelt[i]});
  }
  return list;
}

template <class E>
consteval auto list_names() {
  constexpr auto found = find_names<E>(std::make_integer_sequence<int, scanned_count<E>>{});
  std::array<EnumName<E>, found.size> names{};
  for (std::size_t i = 0; i != found.size; ++i) names[i] = found.entries[i];
  return names;
}

}  // namespace detail

/// A std::array of EnumName: those that the Mapping gives, then the other enumerators from -128 to 255.
template <class E>
  requires std::is_enum_v<E>
inline constexpr auto enum_names = detail::list_names<E>();

template <class E>
concept NamedEnum = std::is_enum_v<E> && !enum_names<E>.empty();

/// Nothing for a value that is not in `enum_names<E>`.
template <NamedEnum E>
constexpr std::optional<std::string_view> enum_name(E value) noexcept {
  for (const EnumName<E>& entry : enum_names<E>) {
    if (entry.value == value) return entry.name;
  }
  return std::nullopt;
}

/// The match is exact, case included.
template <NamedEnum E>
constexpr std::optional<E> enum_from_name(std::string_view name) noexcept {
  for (const EnumName<E>& entry : enum_names<E>) {
    if (entry.name == name) return entry.value;
  }
  return std::nullopt;
}

}  // namespace sluice::json
