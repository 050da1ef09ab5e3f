#include <sluice/http/detail/transport.hpp>

#include <sluice/io/tls_session.hpp>
#include <sluice/reactive/allow_blocking.hpp>
#include <sluice/reactive/error.hpp>

namespace sluice::http {

std::string Transport::failure() const {
  const std::string_view in_tls = socket_.tls_failure();
  return in_tls.empty() ? "the connection was reset" : "TLS failed: " + std::string(in_tls);
}

bool Transport::was_refused() const noexcept { return socket_.is_secure() && socket_.tls()->was_refused(); }

bool Transport::flush() noexcept {
  if ((output_.empty() && !file_) || is_blocked()) return false;
  if (output_.empty() || socket_.write(output_.view())) {
    output_.clear();
    if (file_) [[unlikely]] {
      send_from_file();
    }
  } else {
    block();
  }
  return true;
}

void Transport::block() noexcept { blocked_ = std::make_unique<ByteBuffer>(std::move(output_)); }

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
  if (output_.empty()) return;
  socket_.write_when_ready(output_.view());
  block();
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
