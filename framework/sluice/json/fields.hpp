#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <type_traits>
#include <utility>

#include <sluice/json/mapping.hpp>
#include <sluice/json/reflection.hpp>

// The members of a struct as JSON sees them: reflection with the type's Mapping applied.
namespace sluice::json {
namespace detail {

template <class T>
concept ListsMembers = requires { Mapping<T>::members; };

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

template <class T>
using RuleIndices = std::make_index_sequence<decltype(Mapping<T>::members)::size>;

}  // namespace detail

/// A type that is a JSON object with fixed members.
template <class T>
concept Record = PlainStruct<T> || detail::ListsMembers<T>;

/// Calls `f` once, with the member behind each of `fields<T>`, ignored ones included.
template <class T, class F, class Bare = std::remove_const_t<T>>
  requires Record<Bare>
[[gnu::always_inline]] constexpr decltype(auto) apply_fields(T& object, F&& f) {
  if constexpr (PlainStruct<Bare>) {
    return apply_members(object, f);
  } else {
    return [&]<std::size_t... I>(std::index_sequence<I...>) -> decltype(auto) {
      return f(object.*detail::item_at<I>(Mapping<Bare>::members).pointer...);
    }(detail::RuleIndices<Bare>{});
  }
}

namespace detail {

template <class... T>
struct TypeList {};

struct TakeTypes {
  template <class... M>
  TypeList<M...> operator()(M&... /*members*/) const noexcept {
    return {};
  }
};

template <class T>
using FieldTypes = decltype(apply_fields(std::declval<T&>(), TakeTypes{}));

template <class T, std::size_t N, std::size_t... I>
consteval void apply_rules(std::array<Field, N>& list, std::index_sequence<I...> /*rules*/) {
  if constexpr (PlainStruct<T>) {
    ((list[member_index<T>(item_at<I>(Mapping<T>::members).pointer)] = item_at<I>(Mapping<T>::members).field), ...);
  } else {
    ((list[I] = item_at<I>(Mapping<T>::members).field), ...);
  }
}

template <class T, class... M>
consteval std::array<Field, sizeof...(M)> describe_fields(TypeList<M...> /*members*/) {
  std::array<Field, sizeof...(M)> list{};
  if constexpr (ListsMembers<T>) apply_rules<T>(list, RuleIndices<T>{});
  constexpr std::array<bool, sizeof...(M)> nullable{is_optional<std::remove_const_t<M>>...};
  for (std::size_t i = 0; i != list.size(); ++i) {
    if constexpr (PlainStruct<T>) {
      if (list[i].name.empty()) list[i].name = member_names<T>[i];
    }
    if constexpr (requires { Mapping<T>::allow_defaults; }) list[i].may_be_missing |= Mapping<T>::allow_defaults;
    list[i].may_be_missing |= nullable[i];
  }
  return list;
}

template <std::size_t N>
consteval bool names_are_usable(const std::array<Field, N>& list) {
  for (std::size_t i = 0; i != N; ++i) {
    if (list[i].ignored) continue;
    if (list[i].name.empty()) return false;
    for (const char c : list[i].name) {
      if (c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' ') return false;
    }
    for (std::size_t j = 0; j != i; ++j) {
      if (!list[j].ignored && list[j].name == list[i].name) return false;
    }
  }
  return true;
}

template <class T>
consteval auto checked_fields() {
  constexpr auto list = describe_fields<T>(FieldTypes<T>{});
  if constexpr (ListsMembers<T>) {
    static_assert(names_are_usable(list),
                  "Each member in a json::Mapping needs a name of its own, with no quote, backslash or control byte.");
  }
  return list;
}

}  // namespace detail

/// A std::array with the Field of each member.
template <Record T>
inline constexpr auto fields = detail::checked_fields<T>();

}  // namespace sluice::json
