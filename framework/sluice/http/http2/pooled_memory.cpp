#include <sluice/http/http2/pooled_memory.hpp>

#include <sluice/reactive/detail/pool.hpp>

#include <algorithm>
#include <cstring>

namespace sluice::http::http2 {
namespace {

/// Comes before each block, since nghttp2 frees without giving the size.
struct alignas(std::max_align_t) BlockSize {
  std::size_t bytes;
};

void* take_block(std::size_t size, void* /*data*/) noexcept {
  return new (detail::pool::allocate(sizeof(BlockSize) + size)) BlockSize{size} + 1;
}

void give_block(void* block, void* /*data*/) noexcept {
  if (block == nullptr) return;
  BlockSize* size = static_cast<BlockSize*>(block) - 1;
  detail::pool::release(size, sizeof(BlockSize) + size->bytes);
}

void* take_zeroed_block(std::size_t count, std::size_t size, void* data) noexcept {
  return std::memset(take_block(count * size, data), 0, count * size);
}

void* resize_block(void* block, std::size_t size, void* data) noexcept {
  void* resized = take_block(size, data);
  if (block != nullptr) std::memcpy(resized, block, std::min(size, (static_cast<BlockSize*>(block) - 1)->bytes));
  give_block(block, data);
  return resized;
}

}  // namespace

nghttp2_mem pooled_memory() noexcept { return {nullptr, take_block, give_block, take_zeroed_block, resize_block}; }

}  // namespace sluice::http::http2
