#pragma once

#include <sluice/reactive/detail/item.hpp>

#include <cstddef>

namespace sluice::detail {

/// Owns at most one element of any type.
class HeldItem {
 public:
  HeldItem() noexcept = default;
  explicit HeldItem(Item item) { hold(item); }
  HeldItem(HeldItem&& other) noexcept;
  HeldItem& operator=(HeldItem&&) = delete;
  ~HeldItem() { reset(); }

  /// Moves from `item`, in place of what was held.
  void hold(Item item);
  void reset() noexcept {
    const ItemType* type = std::exchange(type_, nullptr);
    if (type != nullptr && (type->destroy != nullptr || address_ != small_)) release(*type);
  }
  /// Moves the element out, so that it is safe from whatever emitting it does to this holder.
  HeldItem take() noexcept { return {std::move(*this)}; }
  /// Hands the element, if any, to the discard hook.
  void discard() noexcept;

  explicit operator bool() const noexcept { return type_ != nullptr; }
  Item item() const noexcept { return {address_, *type_}; }

 private:
  void release(const ItemType& type) noexcept;

  const ItemType* type_ = nullptr;
  void* address_ = nullptr;
  alignas(std::max_align_t) std::byte small_[48];
};

/// A first-in, first-out queue of elements of one type. It has no storage until it is used.
class ItemQueue {
 public:
  ItemQueue() noexcept = default;
  ItemQueue(const ItemQueue&) = delete;
  ItemQueue& operator=(const ItemQueue&) = delete;
  ~ItemQueue();

  bool empty() const noexcept { return size_ == 0; }
  std::size_t size() const noexcept { return size_; }

  /// Moves from `item`.
  void push(Item item);
  HeldItem pop();
  void pop_into(HeldItem& holder);
  /// Valid until the queue next changes.
  Item at(std::size_t index) const noexcept;
  void swap(ItemQueue& other) noexcept;
  /// Hands every element to the discard hook.
  void discard() noexcept;

 private:
  void drop_front() noexcept;
  void grow();

  const ItemType* type_ = nullptr;
  std::byte* slots_ = nullptr;
  std::size_t capacity_ = 0;
  std::size_t first_ = 0;
  std::size_t size_ = 0;
};

}  // namespace sluice::detail
