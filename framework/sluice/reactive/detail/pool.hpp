#pragma once

#include <cstddef>
#include <cstdint>
#include <new>

/// Capped per-thread free lists for small blocks. A block may be freed on any thread.
/// Under a sanitizer the lists stay empty, so that it sees every block.
namespace sluice::detail::pool {

inline constexpr std::size_t granule = 16;
inline constexpr std::size_t largest = 512;

struct Block {
  Block* next;
};

struct FreeList {
  Block* head;
  std::size_t room;
};

// NOLINTNEXTLINE(bugprone-dynamic-static-initializers): constinit
extern constinit thread_local FreeList free_lists[largest / granule];

void* allocate_fresh(std::size_t size);
void release_uncached(void* block, std::size_t size) noexcept;

/// Blocks that this thread has allocated, less those it has released. For leak checks.
std::ptrdiff_t blocks_in_use() noexcept;

inline void* allocate(std::size_t size) {
  if (size <= largest) {
    FreeList& list = free_lists[(size - 1) / granule];
    if (Block* block = list.head) {
      list.head = block->next;
      ++list.room;
      return block;
    }
  }
  return allocate_fresh(size);
}

inline void release(void* block, std::size_t size) noexcept {
  if (size <= largest) {
    FreeList& list = free_lists[(size - 1) / granule];
    if (list.room > 0) {
      list.head = new (block) Block{list.head};
      --list.room;
      return;
    }
  }
  release_uncached(block, size);
}

/// Lets a standard container use the free lists.
template <class T>
struct Allocator {
  using value_type = T;

  Allocator() = default;
  template <class U>
  Allocator(const Allocator<U>& /*other*/) noexcept {}

  // NOLINTBEGIN(bugprone-sizeof-expression): T may be a pointer
  T* allocate(std::size_t count) { return static_cast<T*>(pool::allocate(count * sizeof(T))); }
  void deallocate(T* block, std::size_t count) noexcept { pool::release(static_cast<void*>(block), count * sizeof(T)); }
  // NOLINTEND(bugprone-sizeof-expression)
  bool operator==(const Allocator&) const = default;
};

}  // namespace sluice::detail::pool

namespace sluice::detail {

/// Base of objects that come from the free lists and stay at one address.
class Pooled {
 public:
  Pooled() = default;
  Pooled(const Pooled&) = delete;
  Pooled& operator=(const Pooled&) = delete;
  virtual ~Pooled() = default;

  static void* operator new(std::size_t size) { return pool::allocate(size); }
  static void operator delete(void* block, std::size_t size) noexcept { pool::release(block, size); }
  static void* operator new(std::size_t size, std::align_val_t alignment) { return ::operator new(size, alignment); }
  static void operator delete(void* block, std::align_val_t alignment) noexcept { ::operator delete(block, alignment); }
};

}  // namespace sluice::detail
