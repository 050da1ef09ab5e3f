#include <sluice/io/socket.hpp>

#include <sluice/io/detail/secure_socket.hpp>
#include <sluice/io/detail/socket_options.hpp>
#include <sluice/io/detail/uv.hpp>

#include <sys/ioctl.h>
#include <sys/sendfile.h>

#include <algorithm>

namespace sluice::io {
namespace {

uv_stream_t* as_stream(uv_tcp_t* handle) { return reinterpret_cast<uv_stream_t*>(handle); }

uv_buf_t as_buffer(std::string_view bytes) { return {const_cast<char*>(bytes.data()), bytes.size()}; }

/// EPIPE is a reset that came after the peer's orderly end.
bool cuts_input_off(int error) { return error != 0 && error != EPIPE; }

bool has_peer(int socket) {
  sockaddr_storage peer{};
  socklen_t size = sizeof peer;
  return getpeername(socket, reinterpret_cast<sockaddr*>(&peer), &size) == 0;
}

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

Socket::Socket(Socket&& other, Events& events) noexcept
    : handle_(std::exchange(other.handle_, nullptr)),
      events_(events),
      secure_(std::move(other.secure_)),
      read_limit_(other.read_limit_),
      input_ended_(other.input_ended_),
      input_cut_off_(other.input_cut_off_) {
  if (is_open()) handle_->data = this;
}

Socket::~Socket() { close(); }

void Socket::limit_reads(std::size_t bytes) noexcept {
  // Nothing comes of less than a record.
  if (secure_ && bytes > 0) bytes = std::max(bytes, TlsSession::record_size);
  const bool was_reading = read_limit_ > 0;
  read_limit_ = static_cast<std::uint32_t>(std::min(bytes, any_amount));
  if (!is_open() || input_ended_ || was_reading == (bytes > 0)) return;
  if (was_reading) {
    uv_read_stop(as_stream(handle_));
  } else {
    start_reading();
  }
}

bool Socket::write(std::string_view bytes) noexcept {
  if (secure_) {
    secure_->unencrypted = bytes;
    return write_encrypted();
  }
  bytes.remove_prefix(try_write(bytes));
  if (bytes.empty()) return true;
  write_when_ready(bytes);
  return !is_open();
}

// uv_try_write would use write(), which goes through the kernel's checks for files first.
std::size_t Socket::try_write(std::string_view bytes) noexcept {
  if (!is_open() || queued_bytes() > 0) return 0;
  const ssize_t sent = ::send(descriptor(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  if (sent >= 0) return static_cast<std::size_t>(sent);
  if (errno == EAGAIN || errno == ENOBUFS || errno == EINTR) return 0;
  if (!leaves_failure_to_reading(errno)) release();
  return bytes.size();
}

// What the peer sent before its reset may be a whole answer, such as the refusal of an upload.
bool Socket::leaves_failure_to_reading(int error) noexcept {
  input_cut_off_ = input_cut_off_ || cuts_input_off(error);
  int unread = 0;
  return read_limit_ > 0 && !input_ended_ && ioctl(descriptor(), FIONREAD, &unread) == 0 && unread > 0;
}

std::size_t Socket::try_send_file(int file, std::uint64_t offset, std::size_t size) noexcept {
  if (!is_open()) return 0;
  auto position = static_cast<off_t>(offset);
  return static_cast<std::size_t>(std::max<ssize_t>(sendfile(descriptor(), file, &position, size), 0));
}

void Socket::queue_write(std::string_view borrowed, std::string owned) noexcept {
  if (!is_open()) return;
  struct Write : uv_write_t {
    std::string bytes;
  };
  const auto on_written = [](uv_write_t* request, int status) {
    auto* self = static_cast<Socket*>(request->handle->data);
    delete static_cast<Write*>(request);
    if (self == nullptr) return;
    if (status < 0 && !self->leaves_failure_to_reading(-status)) return self->break_off();
    if (self->secure_) return self->on_wire_written();
    self->events_.on_written();
  };
  auto* request = new Write{{}, std::move(owned)};
  const uv_buf_t buffer = as_buffer(request->bytes.empty() ? borrowed : request->bytes);
  if (uv_write(request, as_stream(handle_), &buffer, 1, on_written) < 0) {
    delete request;
    release();
  }
}

std::size_t Socket::queued_bytes() const noexcept { return uv_stream_get_write_queue_size(as_stream(handle_)); }

std::size_t Socket::unacknowledged() const noexcept {
  if (!is_open()) return 0;
  int in_kernel = 0;
  ioctl(descriptor(), TIOCOUTQ, &in_kernel);
  return queued_bytes() + static_cast<std::size_t>(in_kernel) + (secure_ ? secure_->unencrypted.size() : 0);
}

void Socket::end_output() noexcept {
  if (secure_ && is_open()) {
    close_tls_output();
    secure_->ends_when_written = secure_->queued_writes > 0;
    if (secure_->ends_when_written) return;
  }
  if (is_open()) ::shutdown(descriptor(), SHUT_WR);
}

void Socket::close() noexcept {
  if (secure_ && is_open()) close_tls_output();
  release();
}

void Socket::reset() noexcept {
  if (!is_open()) return;
  set_socket_option(descriptor(), SOL_SOCKET, SO_LINGER, linger{.l_onoff = 1, .l_linger = 0});
  release();
}

void Socket::release() noexcept {
  if (is_open()) close_and_delete(std::exchange(handle_, nullptr));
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
    const std::string_view received(bytes, static_cast<std::size_t>(result));
    if (secure_) return on_encrypted(received);
    events_.on_data(received);
  } else if (result == UV_EOF) {
    end_is_a_failure() ? break_off() : on_input_ended();
  } else if (result < 0) {
    break_off();
  }
}

bool Socket::end_is_a_failure() const noexcept {
  if (input_cut_off_) return true;
  // libuv reports an end, without reading again, when a failure comes together with the last bytes.
  if (const int error = take_socket_error(descriptor())) return cuts_input_off(error);
  // uv_write may have taken the error, and it tells of that only after this read.
  return queued_bytes() > 0 && !has_peer(descriptor());
}

void Socket::on_input_ended() noexcept {
  input_ended_ = true;
  uv_read_stop(as_stream(handle_));
  events_.on_end_of_input();
}

void Socket::break_off() noexcept {
  release();
  events_.on_broken();
}

}  // namespace sluice::io
