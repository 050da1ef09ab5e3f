#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <sluice/json/detail/bind_members.hpp>

namespace sluice::json::detail {

// The conversions below are never called. They have bodies since a function of a local type must be defined, and
// are const so that a member's own converting constructor, such as optional's, wins without ambiguity.
template <std::size_t>
struct AnyMember {
  template <class T>
  operator T() const&& {
    std::unreachable();
  }
};

template <class Derived>
struct AnyBase {
  template <class T>
    requires std::is_base_of_v<T, Derived>
  operator T() const&& {
    std::unreachable();
  }
};

template <class T, std::size_t... I>
consteval bool takes_in_braces(std::index_sequence<I...> /*members*/) {
  return requires { T{AnyMember<I>{}...}; };
}

inline constexpr std::size_t uncountable = max_members + 1;

/// The most initialisers that T takes. Fewer can fail too, when a member has no default constructor.
template <class T, std::size_t N = 0>
consteval std::size_t count_initialisers() {
  if constexpr (N == uncountable) {
    return uncountable;
  } else if constexpr (takes_in_braces<T>(std::make_index_sequence<N>{}) &&
                       !takes_in_braces<T>(std::make_index_sequence<N + 1>{})) {
    return N;
  } else {
    return count_initialisers<T, N + 1>();
  }
}

/// Whether the initialisers are T's members one for one, which a base class or a built-in array would upset.
template <class T, std::size_t First, std::size_t... Rest>
consteval bool initialisers_are_members(std::index_sequence<First, Rest...> /*initialisers*/) {
  // A first member that converts from anything, as std::any does, takes the base of an unrelated class too.
  constexpr bool has_base = requires { T{AnyBase<T>{}, AnyMember<Rest>{}...}; } &&
                            !requires { T{AnyBase<AnyMember<0>>{}, AnyMember<Rest>{}...}; };
  // Braces spread over an array's elements; parentheses do not.
  constexpr bool has_array = sizeof...(Rest) > 0 && !requires { T(AnyMember<First>{}, AnyMember<Rest>{}...); };
  return !has_base && !has_array;
}

/// The number of members of an aggregate, or `uncountable`.
template <class T>
consteval std::size_t count_members() {
  constexpr std::size_t count = count_initialisers<T>();
  if constexpr (count == 0) {
    return std::is_empty_v<T> ? 0 : uncountable;
  } else if constexpr (count == uncountable) {
    return uncountable;
  } else {
    return initialisers_are_members<T>(std::make_index_sequence<count>{}) ? count : uncountable;
  }
}

}  // namespace sluice::json::detail
