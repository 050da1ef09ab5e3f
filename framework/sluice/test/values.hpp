#pragma once

#include <sluice/json/reflection.hpp>
#include <sluice/json/write.hpp>
#include <sluice/reactive/detail/printing.hpp>
#include <sluice/test/detail/namespace.hpp>

#include <memory>

// How tests compare and print values that have no `operator==` or `operator<<` of their own.
namespace sluice::test {

template <class T>
std::string show(const T& value);

template <class T>
bool same(const T& a, const T& b);

namespace detail {

template <class T>
concept MaybeValue = is_instance_of<T, std::optional> || is_instance_of<T, std::unique_ptr>;

template <class T>
concept TupleLike = is_instance_of<T, std::pair> || is_instance_of<T, std::tuple>;

template <class T>
using ElementOf = std::remove_cvref_t<decltype(*std::begin(std::declval<const T&>()))>;

/// A filesystem path is a range of paths, and so is left out.
template <class T>
concept Container = requires(const T& range) { std::end(range); } && !std::is_same_v<ElementOf<T>, T>;

/// Prints what the reactive layer would show only as a type's name.
struct StructPrinter {
  template <class T>
    requires json::Writable<T> || (json::PlainStruct<T> && !Container<T>) || is_instance_of<T, std::unique_ptr>
  static std::string print(const T& value) {
    if constexpr (json::Writable<T>) {
      try {
        return json::to_string(value);
      } catch (const std::exception& refusal) {
        return detail::type_name(typeid(T)) + " (" + refusal.what() + ")";
      }
    } else if constexpr (MaybeValue<T>) {
      return value ? show(*value) : "null";
    } else {
      return json::apply_members(value, [](const auto&... members) { return show(std::tie(members...)); });
    }
  }
};

template <class T>
bool same_elements(const T& a, const T& b) {
  if constexpr (requires { typename T::hasher; } && !requires { typename T::mapped_type; }) {
    return a == b;
  } else if constexpr (requires { typename T::hasher; }) {
    for (const auto& entry : a) {
      auto [match, last] = b.equal_range(entry.first);
      while (match != last && !test::same(match->second, entry.second)) ++match;
      if (match == last) return false;
    }
    return a.size() == b.size();
  } else {
    auto other = std::begin(b);
    for (const auto& element : a) {
      if (other == std::end(b) || !test::same<ElementOf<T>>(element, *other)) return false;
      ++other;
    }
    return other == std::end(b);
  }
}

template <class T, std::size_t... I>
bool same_parts(const T& a, const T& b, std::index_sequence<I...> /*parts*/) {
  return (test::same(std::get<I>(a), std::get<I>(b)) && ...);
}

}  // namespace detail

/// A value as failures show it: by its `operator<<` if it has one, otherwise as JSON. Text is quoted.
template <class T>
std::string show(const T& value) {
  if constexpr (std::is_convertible_v<const T&, std::string_view>) {
    return json::to_string(std::string_view(value));
  } else {
    return detail::print<detail::StructPrinter>(value);
  }
}

/// Equality by `operator==` if there is one, otherwise member by member, otherwise as JSON. Standard containers
/// are compared element by element, since they declare an `operator==` whatever they hold.
template <class T>
bool same(const T& a, const T& b) {
  if constexpr (detail::MaybeValue<T>) {
    return a && b ? test::same(*a, *b) : !a && !b;
  } else if constexpr (detail::TupleLike<T>) {
    return detail::same_parts(a, b, std::make_index_sequence<std::tuple_size_v<T>>());
  } else if constexpr (detail::Container<T> &&
                       (requires { typename T::allocator_type; } || requires { std::tuple_size<T>::value; })) {
    return detail::same_elements(a, b);
  } else if constexpr (requires { a == b; }) {
    return a == b;
  } else if constexpr (json::PlainStruct<T>) {
    const auto tie = [](const auto&... members) { return std::tie(members...); };
    return test::same(json::apply_members(a, tie), json::apply_members(b, tie));
  } else {
    static_assert(json::Writable<T>,
                  "these values cannot be compared: give the type an operator==, or use assert_next");
    return json::to_string(a) == json::to_string(b);
  }
}

}  // namespace sluice::test
