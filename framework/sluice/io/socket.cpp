#include <sluice/io/socket.hpp>

#include <sluice/io/detail/uv.hpp>

#include <sys/ioctl.h>
#include <sys/sendfile.h>

#include <algorithm>

namespace sluice::io {
namespace {

uv_stream_t* as_stream(uv_tcp_t* handle) { return reinterpret_cast<uv_stream_t*>(handle); }

uv_buf_t as_buffer(std::string_view bytes) { return {const_cast<char*>(bytes.data()), bytes.size()}; }

}  // namespace

Socket::Socket(Descriptor connected, Events& events) : handle_(new uv_tcp_t), events_(events) {
  uv_tcp_init(Loop::current()->native(), handle_);
  handle_->data = this;
  if (uv_tcp_open(handle_, connected.get()) < 0) {
    close();
    return;
  }
  connected.release();
  start_reading();
}

void Socket::limit_reads(std::size_t bytes) noexcept {
  const bool was_reading = read_limit_ > 0;
  read_limit_ = static_cast<std::uint32_t>(std::min(bytes, any_amount));
  if (!is_open() || input_ended_ || was_reading == (bytes > 0)) return;
  if (was_reading) {
    uv_read_stop(as_stream(handle_));
  } else {
    start_reading();
  }
}

std::size_t Socket::try_write(std::string_view bytes) noexcept {
  if (!is_open()) return 0;
  const uv_buf_t buffer = as_buffer(bytes);
  const int written = uv_try_write(as_stream(handle_), &buffer, 1);
  if (written >= 0) return static_cast<std::size_t>(written);
  if (written != UV_EAGAIN) close();
  return 0;
}

std::size_t Socket::try_send_file(int file, std::uint64_t offset, std::size_t size) noexcept {
  if (!is_open()) return 0;
  auto position = static_cast<off_t>(offset);
  return static_cast<std::size_t>(std::max<ssize_t>(sendfile(descriptor(), file, &position, size), 0));
}

void Socket::write_when_ready(std::string_view bytes) noexcept {
  if (!is_open()) return;
  const auto on_written = [](uv_write_t* request, int status) {
    auto* self = static_cast<Socket*>(request->handle->data);
    delete request;
    if (self == nullptr) return;
    if (status < 0) return self->break_off();
    self->events_.on_written();
  };
  const uv_buf_t buffer = as_buffer(bytes);
  auto* request = new uv_write_t;
  if (uv_write(request, as_stream(handle_), &buffer, 1, on_written) < 0) {
    delete request;
    close();
  }
}

std::size_t Socket::unacknowledged() const noexcept {
  if (!is_open()) return 0;
  int in_kernel = 0;
  ioctl(descriptor(), TIOCOUTQ, &in_kernel);
  return uv_stream_get_write_queue_size(as_stream(handle_)) + static_cast<std::size_t>(in_kernel);
}

void Socket::end_output() noexcept {
  if (is_open()) ::shutdown(descriptor(), SHUT_WR);
}

void Socket::close() noexcept {
  if (is_open()) close_and_delete(std::exchange(handle_, nullptr));
}

void Socket::reset() noexcept {
  if (!is_open()) return;
  const linger at_once{.l_onoff = 1, .l_linger = 0};
  setsockopt(descriptor(), SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
  close();
}

int Socket::descriptor() const noexcept {
  int number = -1;
  uv_fileno(as_handle(handle_), &number);
  return number;
}

void Socket::start_reading() noexcept {
  uv_read_start(
      as_stream(handle_),
      [](uv_handle_t* handle, std::size_t /*suggested*/, uv_buf_t* buffer) {
        const std::span<char> space = Loop::current()->read_buffer();
        *buffer = {space.data(), std::min<std::size_t>(space.size(), static_cast<Socket*>(handle->data)->read_limit_)};
      },
      [](uv_stream_t* stream, ssize_t result, const uv_buf_t* buffer) {
        static_cast<Socket*>(stream->data)->on_read(result, buffer->base);
      });
}

void Socket::on_read(std::ptrdiff_t result, const char* bytes) noexcept {
  if (result > 0) {
    events_.on_data({bytes, static_cast<std::size_t>(result)});
  } else if (result == UV_EOF) {
    input_ended_ = true;
    events_.on_end_of_input();
  } else if (result < 0) {
    break_off();
  }
}

void Socket::break_off() noexcept {
  close();
  events_.on_broken();
}

}  // namespace sluice::io
