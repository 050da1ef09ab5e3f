#include <sluice/reactive/detail/item_queue.hpp>

#include <sluice/reactive/context.hpp>
#include <sluice/reactive/detail/pool.hpp>

namespace sluice::detail {
namespace {

bool is_over_aligned(const ItemType& type) { return type.alignment > alignof(std::max_align_t); }

void* allocate_items(const ItemType& type, std::size_t count) {
  if (is_over_aligned(type)) return ::operator new(type.size * count, std::align_val_t{type.alignment});
  return pool::allocate(type.size * count);
}

void release_items(void* storage, const ItemType& type, std::size_t count) noexcept {
  if (is_over_aligned(type)) return ::operator delete(storage, std::align_val_t{type.alignment});
  pool::release(storage, type.size * count);
}

}  // namespace

HeldItem::HeldItem(HeldItem&& other) noexcept {
  if (!other) return;
  if (other.address_ == other.small_) {
    hold(other.item());
    other.reset();
  } else {
    type_ = std::exchange(other.type_, nullptr);
    address_ = other.address_;
  }
}

void HeldItem::hold(Item item) {
  reset();
  const ItemType& type = item.type();
  address_ = type.size <= sizeof small_ && !is_over_aligned(type) ? small_ : allocate_items(type, 1);
  type.move(item.address(), address_);
  type_ = &type;
}

void HeldItem::release(const ItemType& type) noexcept {
  if (type.destroy != nullptr) type.destroy(address_);
  if (address_ != small_) release_items(address_, type, 1);
}

void HeldItem::discard() noexcept {
  if (*this) detail::discard(take().item());
}

ItemQueue::~ItemQueue() {
  while (!empty()) drop_front();
  if (slots_ != nullptr) release_items(slots_, *type_, capacity_);
}

Item ItemQueue::at(std::size_t index) const noexcept {
  return {slots_ + ((first_ + index) & (capacity_ - 1)) * type_->size, *type_};
}

void ItemQueue::push(Item item) {
  assert(type_ == nullptr || *type_->id == *item.type().id);
  type_ = &item.type();
  if (size_ == capacity_) grow();
  type_->move(item.address(), at(size_).address());
  ++size_;
}

HeldItem ItemQueue::pop() {
  HeldItem first;
  pop_into(first);
  return first;
}

void ItemQueue::pop_into(HeldItem& holder) {
  holder.hold(at(0));
  drop_front();
}

void ItemQueue::swap(ItemQueue& other) noexcept {
  std::swap(type_, other.type_);
  std::swap(slots_, other.slots_);
  std::swap(capacity_, other.capacity_);
  std::swap(first_, other.first_);
  std::swap(size_, other.size_);
}

void ItemQueue::discard() noexcept {
  while (!empty()) detail::discard(pop().item());
}

void ItemQueue::drop_front() noexcept {
  if (type_->destroy != nullptr) type_->destroy(at(0).address());
  ++first_;
  --size_;
}

void ItemQueue::grow() {
  ItemQueue larger;
  larger.type_ = type_;
  larger.capacity_ = capacity_ == 0 ? 2 : capacity_ * 2;
  larger.slots_ = static_cast<std::byte*>(allocate_items(*type_, larger.capacity_));
  for (; larger.size_ < size_; ++larger.size_) {
    type_->move(at(larger.size_).address(), larger.at(larger.size_).address());
  }
  swap(larger);
}

}  // namespace sluice::detail
