#pragma once

#include <cassert>
#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>
#include <typeinfo>
#include <utility>

namespace sluice::detail {

/// What code that does not know an element's type needs in order to keep one.
struct ItemType {
  const std::type_info* id;
  std::size_t size;
  std::size_t alignment;
  void (*move)(void* from, void* to) noexcept;
  /// Null if there is nothing to do.
  void (*destroy)(void* value) noexcept;
};

template <class T>
inline constexpr ItemType item_type{
    &typeid(T), sizeof(T), alignof(T),  // NOLINT(bugprone-sizeof-expression): T may be a pointer
    [](void* from, void* to) noexcept { ::new (to) T(std::move(*static_cast<T*>(from))); },
    std::is_trivially_destructible_v<T> ? nullptr : +[](void* value) noexcept { static_cast<T*>(value)->~T(); }};

/// A `T&&` without the `T`: an element that its receiver may move from, valid for the call it is passed to.
/// Mono and Flux check the types, so the operators behind them are compiled once for all element types.
class Item {
 public:
  Item(void* address, const ItemType& type) noexcept : address_(address), type_(&type) {}

  template <class T>
  static Item of(T& value) noexcept {
    static_assert(!std::is_const_v<T>);
    return {static_cast<void*>(std::addressof(value)), item_type<T>};
  }

  template <class T>
  bool is() const noexcept {
    return *type_->id == typeid(T);
  }

  template <class T>
  T& as() const noexcept {
    assert(is<T>());
    // Otherwise GCC 16 warns about the elements of receivers that it only guesses might be called.
    return *std::launder(static_cast<T*>(address_));
  }

  template <class T>
  T&& take() const noexcept {
    return std::move(as<T>());
  }

  void* address() const noexcept { return address_; }
  const ItemType& type() const noexcept { return *type_; }

 private:
  void* address_;
  const ItemType* type_;
};

}  // namespace sluice::detail
