#include <sluice/http/detail/transport.hpp>

namespace sluice::http {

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
  if (output_.empty()) output_.release();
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
