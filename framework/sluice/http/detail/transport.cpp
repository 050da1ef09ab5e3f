#include <sluice/http/detail/transport.hpp>

#include <vector>

namespace sluice::http {
namespace {

/// Write buffers between uses. A few serve any number of connections, already grown and warm in the cache.
struct SpareBuffers {
  static constexpr std::size_t most_bytes = std::size_t{1024} * 1024;

  std::vector<ByteBuffer> buffers;
  std::size_t bytes = 0;
};

thread_local SpareBuffers spare_buffers;

}  // namespace

bool Transport::flush() noexcept {
  if (output_.empty() || is_blocked()) return false;
  const std::size_t written = socket_.try_write(output_.view());
  if (written == output_.size() || !socket_.is_open()) {
    output_.clear();
  } else {
    blocked_ = std::make_unique<ByteBuffer>(std::move(output_));
    socket_.write_when_ready(blocked_->view().substr(written));
  }
  return true;
}

void Transport::release_output() noexcept {
  if (!output_.empty() || output_.capacity() == 0) return;
  SpareBuffers& spare = spare_buffers;
  if (spare.bytes + output_.capacity() > SpareBuffers::most_bytes) return output_.release();
  spare.bytes += output_.capacity();
  spare.buffers.push_back(std::move(output_));
}

void Transport::borrow_output() noexcept {
  SpareBuffers& spare = spare_buffers;
  if (spare.buffers.empty()) return;
  output_ = std::move(spare.buffers.back());
  spare.buffers.pop_back();
  spare.bytes -= output_.capacity();
}

void Transport::hold_input(std::string_view bytes) {
  if (bytes.empty()) return;
  if (!input_ || input_->used > 0) {
    auto compacted = std::make_unique<HeldInput>();
    compacted->bytes.append(held_input());
    input_ = std::move(compacted);
  }
  input_->bytes.append(bytes);
  socket_.limit_reads(input_mark - std::min(input_mark, input_->bytes.size()));
}

void Transport::consume_input(std::size_t size) noexcept {
  if (!input_) return;
  input_->used += size;
  if (input_->used < input_->bytes.size()) return;
  input_.reset();
  socket_.limit_reads(io::Socket::any_amount);
}

}  // namespace sluice::http
