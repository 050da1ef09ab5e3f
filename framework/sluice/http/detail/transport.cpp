#include <sluice/http/detail/transport.hpp>

#include <sluice/reactive/allow_blocking.hpp>
#include <sluice/reactive/error.hpp>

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
  if ((output_.empty() && !file_) || is_blocked()) return false;
  const std::size_t written = output_.empty() ? 0 : socket_.try_write(output_.view());
  if (written == output_.size() || !socket_.is_open()) {
    output_.clear();
    if (file_) [[unlikely]] {
      send_from_file();
    }
  } else {
    write_output_when_ready(written);
  }
  return true;
}

void Transport::write_output_when_ready(std::size_t from) noexcept {
  blocked_ = std::make_unique<ByteBuffer>(std::move(output_));
  socket_.write_when_ready(blocked_->view().substr(from));
}

// libuv waits for room only on behalf of a write, so when the kernel stops taking the file, a small piece of it goes
// as an ordinary one. That also brings any failure to light, of the socket or of the file.
void Transport::send_from_file() noexcept {
  constexpr std::size_t piece = std::size_t{16} * 1024;
  const AllowBlocking already_in_the_cache;
  file_->take(socket_.try_send_file(file_->file->descriptor(), file_->offset, file_->size));
  try {
    output().append(file_->take(piece).read());
  } catch (...) {
    detail::drop_error(Error::current());
    return socket_.reset();
  }
  if (file_->size == 0) file_.reset();
  if (!output_.empty()) write_output_when_ready(0);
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
