#include <sluice/json/byte_buffer.hpp>

#include <algorithm>
#include <cstdint>
#include <new>

namespace sluice {

char* ByteBuffer::grow(std::size_t count) {
  constexpr std::size_t smallest = 256;
  constexpr std::size_t largest = PTRDIFF_MAX;
  const std::size_t used = size();
  if (count > largest - used) throw std::bad_alloc();

  // The spare bytes take the framing that follows a large piece, which would otherwise move it all again.
  const std::size_t spare = count > smallest ? smallest : 0;
  const std::size_t wanted = std::max({used + count + spare, std::min(2 * capacity(), largest), smallest});
  auto* storage = static_cast<char*>(std::realloc(begin_, wanted));
  if (storage == nullptr) throw std::bad_alloc();
  begin_ = storage;
  end_ = storage + used;
  limit_ = storage + wanted;
  return end_;
}

}  // namespace sluice
