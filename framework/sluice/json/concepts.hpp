#pragma once

#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>

#include <sluice/json/detail/shape.hpp>

namespace sluice::json {
namespace detail {

enum class Direction { read, write };

/// `Open` lists the types being checked further out, so that a recursive type ends the search.
template <Direction D, class T, class... Open>
consteval bool supports();

template <Direction D, class T, std::size_t I, class M, class... Open>
consteval bool supports_field() {
  constexpr Field field = fields<T>[I];
  // A member that the document does not supply is taken from a default object.
  constexpr bool needs_default = field.ignored || (field.may_be_missing && !is_optional<M>);
  constexpr bool usable = D == Direction::write || !needs_default || std::is_default_constructible_v<T>;
  if constexpr (field.ignored) {
    return usable;
  } else {
    return usable && (D == Direction::write || !std::is_const_v<M>) &&
           supports<D, std::remove_const_t<M>, T, Open...>();
  }
}

template <Direction D, class T, class... Open, class... M>
consteval bool supports_fields(TypeList<M...> /*members*/) {
  return []<std::size_t... I>(std::index_sequence<I...>) {
    return (supports_field<D, T, I, M, Open...>() && ...);
  }(std::index_sequence_for<M...>{});
}

template <class T>
concept PushesBack = requires(T& list, ElementOf<T> element) { list.push_back(std::move(element)); };

template <class T>
concept Inserts = requires(T& set, ElementOf<T> element) { set.insert(std::move(element)); };

template <class T>
concept InsertsAfter =
    requires(T& list, ElementOf<T> element) { list.insert_after(list.before_begin(), std::move(element)); };

template <class T>
concept Fillable =
    std::is_default_constructible_v<T> && (is_std_array<T> || PushesBack<T> || Inserts<T> || InsertsAfter<T>);

template <Direction D, class T, class... Open>
consteval bool supports() {
  constexpr bool writing = D == Direction::write;
  constexpr Shape shape = shape_of<T>;
  if constexpr (OneOf<T, Open...>) {
    return true;
  } else if constexpr (shape == Shape::converted) {
    if constexpr (writing && HasToJson<T>) {
      return supports<D, WrittenAs<T>, T, Open...>();
    } else if constexpr (!writing && HasFromJson<T>) {
      // A view of the document lives long enough to be converted.
      return std::is_same_v<ReadAs<T>, std::string_view> || supports<D, ReadAs<T>, T, Open...>();
    } else {
      return false;
    }
  } else if constexpr (shape == Shape::text || shape == Shape::null) {
    return writing || std::is_same_v<T, std::string>;
  } else if constexpr (shape == Shape::optional) {
    return supports<D, std::remove_const_t<typename T::value_type>, Open...>();
  } else if constexpr (shape == Shape::map) {
    using Key = typename T::key_type;
    return (shape_of<Key> == Shape::text || shape_of<Key> == Shape::integer || shape_of<Key> == Shape::enumeration) &&
           supports<D, Key>() && supports<D, typename T::mapped_type, T, Open...>();
  } else if constexpr (shape == Shape::sequence) {
    return (writing || Fillable<T>) && supports<D, ElementOf<T>, T, Open...>();
  } else if constexpr (shape == Shape::record) {
    return (writing || PlainStruct<T> || std::is_default_constructible_v<T>) &&
           supports_fields<D, T, Open...>(FieldTypes<T>{});
  } else {
    return shape != Shape::unsupported;
  }
}

}  // namespace detail

/// `json::write` takes a T. Members and elements are checked all the way down.
template <class T>
concept Writable = detail::supports<detail::Direction::write, std::remove_cvref_t<T>>();

/// `json::parse` can make a T. Views such as string_view are not readable, since they would outlive the document.
template <class T>
concept Readable = std::is_same_v<T, std::remove_cvref_t<T>> && detail::supports<detail::Direction::read, T>();

}  // namespace sluice::json
