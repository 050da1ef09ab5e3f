#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

#include <sluice/json/concepts.hpp>
#include <sluice/json/detail/failure.hpp>
#include <sluice/json/detail/key_table.hpp>
#include <sluice/json/detail/node.hpp>
#include <sluice/json/detail/read_scalar.hpp>

namespace sluice::json {
class Object;
}

namespace sluice::json::detail {

/// Overwrites `target`, except for the members that a document may leave out and does.
template <class T>
bool read_into(Node node, T& target, Failure& failure);

/// Makes a value in `slot`, whether or not T has a default constructor.
template <class T>
bool read_new(Node node, std::optional<T>& slot, Failure& failure);

bool read_dynamic(Node node, Value& target, Failure& failure);

template <class T>
inline constexpr KeyTableStorage key_table_storage{fields<T>};

template <class T>
inline constexpr KeyTable key_table = key_table_storage<T>.table();

template <class T, std::size_t I, class M>
bool read_field(Node object, Node::Position found, M& member, Failure& failure) {
  if constexpr (fields<T>[I].ignored) {
    return true;
  } else {
    return found == nullptr || read_into(object.at(found), member, failure) || failure.in_member(fields<T>[I].name);
  }
}

template <class T, std::size_t... I>
bool read_record(Node node, T& record, Failure& failure, std::index_sequence<I...> /*fields*/) {
  std::array<Node::Position, sizeof...(I)> found{};
  return locate_fields(node, key_table<T>, found.data(), failure) && apply_fields(record, [&](auto&... members) {
           return (read_field<T, I>(node, found[I], members, failure) && ...);
         });
}

/// For a struct with no default constructor, which can only be made from all of its members at once.
template <class T, class... M, std::size_t... I>
bool assemble_record(Node node, std::optional<T>& slot, Failure& failure, TypeList<M...> /*members*/,
                     std::index_sequence<I...> /*fields*/) {
  std::array<Node::Position, sizeof...(I)> found{};
  Pack<std::optional<M>...> parts;
  const auto read_part = [&]<class Part>(std::size_t i, std::optional<Part>& part) {
    if constexpr (is_optional<Part>) part.emplace();
    return found[i] == nullptr || read_new(node.at(found[i]), part, failure) || failure.in_member(fields<T>[i].name);
  };
  if (!locate_fields(node, key_table<T>, found.data(), failure) || !(read_part(I, item_at<I>(parts)) && ...))
    return false;
  slot.emplace(T{std::move(*item_at<I>(parts))...});
  return true;
}

template <class ReadElement>
bool read_elements(Node array, Failure& failure, ReadElement read_element) {
  if (!array.is(Node::Tag::array)) return failure.because("expected an array");
  std::size_t index = 0;
  for (Node element = array.first(); !element.is(Node::Tag::array_end); element = element.next(), ++index) {
    if (!read_element(element)) return failure.in_element(index);
  }
  return true;
}

bool refuse_array_size(std::size_t expected, Failure& failure);

template <class T, std::size_t N>
bool read_sequence(Node node, std::array<T, N>& array, Failure& failure) {
  if (!node.is(Node::Tag::array) || node.size_hint() != N) return refuse_array_size(N, failure);
  auto next = array.begin();
  return read_elements(node, failure, [&](Node element) { return read_into(element, *next++, failure); });
}

/// Until its elements have been read, a long list of tiny values must not claim much memory.
template <class T>
void reserve_for(Node node, T& container) {
  constexpr std::size_t most = (std::size_t{256} << 10) / sizeof(typename T::value_type);
  if constexpr (requires { container.reserve(most); })
    container.reserve(node.size_hint() < most ? node.size_hint() : most);
}

template <class T>
bool read_sequence(Node node, T& list, Failure& failure) {
  using Element = ElementOf<T>;
  list.clear();
  if (node.is(Node::Tag::array)) reserve_for(node, list);
  const auto read_each = [&](auto add) {
    return read_elements(node, failure, [&](Node element) {
      std::optional<Element> slot;
      if (!read_new(element, slot, failure)) return false;
      add(std::move(*slot));
      return true;
    });
  };
  if constexpr (std::is_default_constructible_v<Element> && !std::is_same_v<Element, bool> &&
                requires { list.emplace_back(); }) {
    return read_elements(node, failure, [&](Node element) { return read_into(element, list.emplace_back(), failure); });
  } else if constexpr (PushesBack<T>) {
    return read_each([&](auto&& element) { list.push_back(std::forward<Element>(element)); });
  } else if constexpr (Inserts<T>) {
    return read_each([&](auto&& element) { list.insert(std::forward<Element>(element)); });
  } else {
    auto last = list.before_begin();
    return read_each([&](auto&& element) { last = list.insert_after(last, std::forward<Element>(element)); });
  }
}

template <class Key>
bool read_key(Node node, Key& key, Failure& failure) {
  if constexpr (Integer<Key>) {
    std::uint64_t bits = 0;
    if (!read_integer_key(node.string(), range_of<Key>, bits, failure)) return false;
    key = static_cast<Key>(bits);
    return true;
  } else {
    return read_into(node, key, failure);
  }
}

template <class T>
bool read_entry(Node name, T& map, Failure& failure) {
  typename T::key_type key{};
  std::optional<typename T::mapped_type> slot;
  return read_key(name, key, failure) && read_new(name.value(), slot, failure) &&
         (map.try_emplace(std::move(key), std::move(*slot)).second || failure.because(repeated_key));
}

bool read_entry(Node name, Object& members, Failure& failure);

template <class T>
bool read_map(Node node, T& map, Failure& failure) {
  if (!node.is(Node::Tag::object)) return failure.because("expected an object");
  map.clear();
  reserve_for(node, map);
  for (Node name = node.first(); !name.is(Node::Tag::object_end); name = name.value().next()) {
    if (!read_entry(name, map, failure)) return failure.in_member(name.string());
  }
  return true;
}

template <class T>
bool read_new(Node node, std::optional<T>& slot, Failure& failure) {
  if constexpr (shape_of<T> == Shape::converted) {
    std::optional<ReadAs<T>> source;
    if (!read_new(node, source, failure)) return false;
    try {
      slot.emplace(Mapping<T>::from_json(std::move(*source)));
      return true;
    } catch (...) {
      return failure.because_of_exception();
    }
  } else if constexpr (std::is_default_constructible_v<T>) {
    return read_into(node, slot.emplace(), failure);
  } else {
    return assemble_record(node, slot, failure, FieldTypes<T>{}, std::make_index_sequence<fields<T>.size()>{});
  }
}

template <class T>
bool read_into(Node node, T& target, Failure& failure) {
  constexpr Shape shape = shape_of<T>;
  if constexpr (shape == Shape::converted || !std::is_default_constructible_v<T>) {
    std::optional<T> slot;
    if (!read_new(node, slot, failure)) return false;
    target = std::move(*slot);
    return true;
  } else if constexpr (shape == Shape::dynamic) {
    return read_dynamic(node, target, failure);
  } else if constexpr (shape == Shape::integer) {
    return read_integer(node, target, failure);
  } else if constexpr (shape == Shape::enumeration) {
    return read_enum(node, target, failure);
  } else if constexpr (shape == Shape::time) {
    return read_time(node, target, failure);
  } else if constexpr (shape == Shape::optional) {
    target.reset();
    return node.is(Node::Tag::null) || read_new(node, target, failure);
  } else if constexpr (shape == Shape::map) {
    return read_map(node, target, failure);
  } else if constexpr (shape == Shape::sequence) {
    return read_sequence(node, target, failure);
  } else if constexpr (shape == Shape::record) {
    return read_record(node, target, failure, std::make_index_sequence<fields<T>.size()>{});
  } else {
    return read_scalar(node, target, failure);
  }
}

}  // namespace sluice::json::detail
