#include <sluice/http/detail/spare_buffers.hpp>

#include <vector>

namespace sluice::http {
namespace {

struct SpareBuffers {
  static constexpr std::size_t most_bytes = std::size_t{1024} * 1024;

  std::vector<ByteBuffer> buffers;
  std::size_t bytes = 0;
};

thread_local SpareBuffers spare_buffers;

}  // namespace

void borrow_spare_buffer(ByteBuffer& buffer) noexcept {
  SpareBuffers& spare = spare_buffers;
  if (spare.buffers.empty()) return;
  buffer = std::move(spare.buffers.back());
  spare.buffers.pop_back();
  spare.bytes -= buffer.capacity();
}

void return_spare_buffer(ByteBuffer& buffer) noexcept {
  if (!buffer.empty() || buffer.capacity() == 0) return;
  SpareBuffers& spare = spare_buffers;
  if (spare.bytes + buffer.capacity() > SpareBuffers::most_bytes) return buffer.release();
  spare.bytes += buffer.capacity();
  spare.buffers.push_back(std::move(buffer));
}

}  // namespace sluice::http
