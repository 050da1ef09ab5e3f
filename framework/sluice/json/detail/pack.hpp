#pragma once

#include <cstddef>
#include <utility>

namespace sluice::json::detail {

template <std::size_t I, class T>
struct Slot {
  T item;
};

template <class Indices, class... T>
struct Slots;

template <std::size_t... I, class... T>
struct Slots<std::index_sequence<I...>, T...> : Slot<I, T>... {
  static constexpr std::size_t size = sizeof...(T);
};

/// A flat tuple. At dozens of members std::tuple, being recursive, takes seconds to compile.
template <class... T>
struct Pack : Slots<std::index_sequence_for<T...>, T...> {};

template <std::size_t I, class T>
constexpr T& item_at(Slot<I, T>& slot) noexcept {
  return slot.item;
}

template <std::size_t I, class T>
constexpr const T& item_at(const Slot<I, T>& slot) noexcept {
  return slot.item;
}

}  // namespace sluice::json::detail
