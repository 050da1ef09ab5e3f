#include <sluice/reactive/detail/pool.hpp>

#include <utility>

namespace sluice::detail::pool {

constinit thread_local FreeList free_lists[largest / granule] = {};

namespace {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool sanitized = true;
#elif defined(__has_feature)
constexpr bool sanitized = __has_feature(address_sanitizer) || __has_feature(thread_sanitizer);
#else
constexpr bool sanitized = false;
#endif

constexpr std::size_t blocks_per_list = sanitized ? 0 : 512;

constinit thread_local bool lists_opened = false;
constinit thread_local std::ptrdiff_t blocks_from_heap = 0;

/// Gives the lists room while the thread lives, and empties them for good when it ends.
struct ListKeeper {
  ListKeeper() {
    for (FreeList& list : free_lists) list.room = blocks_per_list;
  }
  ~ListKeeper() {
    for (FreeList& list : free_lists) {
      list.room = 0;
      while (list.head != nullptr) ::operator delete(std::exchange(list.head, list.head->next));
    }
  }
};

}  // namespace

void* allocate_fresh(std::size_t size) {
  void* block = ::operator new((size + granule - 1) / granule * granule);
  ++blocks_from_heap;
  return block;
}

void release_uncached(void* block, std::size_t size) noexcept {
  if (!std::exchange(lists_opened, true)) {
    thread_local const ListKeeper keeper;
    return release(block, size);
  }
  --blocks_from_heap;
  ::operator delete(block);
}

std::ptrdiff_t blocks_in_use() noexcept {
  std::ptrdiff_t count = blocks_from_heap;
  for (const FreeList& list : free_lists) {
    for (const Block* block = list.head; block != nullptr; block = block->next) --count;
  }
  return count;
}

}  // namespace sluice::detail::pool
