#include <sluice/io/connector.hpp>

#include <sluice/io/detail/uv.hpp>

#include <netinet/tcp.h>

#include <cstring>

namespace sluice::io {

Connector::Connector(const std::string& host, std::uint16_t port, Duration timeout, Events& events)
    : events_(events), deadline_(detail::after(detail::now(), timeout)) {
  sockaddr_storage literal{};
  if (uv_ip4_addr(host.c_str(), port, reinterpret_cast<sockaddr_in*>(&literal)) == 0 ||
      uv_ip6_addr(host.c_str(), port, reinterpret_cast<sockaddr_in6*>(&literal)) == 0) {
    addresses_.push_back(literal);
  } else {
    failure_ = look_up(host, port) ? "looking up the name timed out" : "no thread can be started to look the name up";
  }
  next_address_.start_at(is_looking_up() ? deadline_ : detail::now());
}

Connector::~Connector() { stop_waiting(); }

void Connector::on_addresses(const addrinfo* first, const char* failure) noexcept {
  if (first == nullptr) failure_ = std::string("the name was not found: ") + failure;
  for (const addrinfo* each = first; each != nullptr; each = each->ai_next) {
    std::memcpy(&addresses_.emplace_back(), each->ai_addr, each->ai_addrlen);
  }
  try_next_address();
}

void Connector::try_next_address() noexcept {
  stop_waiting();
  while (!addresses_.empty()) {
    // An address that never answers must leave time for the others.
    const Duration share = (deadline_ - detail::now()) / std::ssize(addresses_);
    const sockaddr_storage address = addresses_.front();
    addresses_.erase(addresses_.begin());
    if (begin_connecting(address)) {
      failure_ = "connecting timed out";
      return next_address_.start(share);
    }
    failure_ = std::generic_category().message(errno);
  }
  events_.on_connect_failed(failure_);
}

bool Connector::begin_connecting(const sockaddr_storage& address) noexcept {
  socket_ = Descriptor(::socket(address.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (!socket_) return false;
  const auto set = [this](int level, int option, int value) {
    setsockopt(socket_.get(), level, option, &value, sizeof value);
  };
  set(IPPROTO_TCP, TCP_NODELAY, 1);
  // Firewalls forget a connection that is silent for a few minutes.
  set(SOL_SOCKET, SO_KEEPALIVE, 1);
  set(IPPROTO_TCP, TCP_KEEPIDLE, 60);
  if (connect(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 &&
      errno != EINPROGRESS) {
    return false;
  }
  auto poll = std::make_unique<uv_poll_t>();
  if (uv_poll_init(Loop::current()->native(), poll.get(), socket_.get()) < 0) return false;
  poll_ = poll.release();
  poll_->data = this;
  uv_poll_start(poll_, UV_WRITABLE,
                [](uv_poll_t* ready, int, int) { static_cast<Connector*>(ready->data)->on_writable(); });
  return true;
}

void Connector::on_writable() noexcept {
  int error = 0;
  socklen_t size = sizeof error;
  getsockopt(socket_.get(), SOL_SOCKET, SO_ERROR, &error, &size);
  if (error != 0) {
    failure_ = std::generic_category().message(error);
    return try_next_address();
  }
  stop_waiting();
  events_.on_connected(std::move(socket_));
}

void Connector::stop_waiting() noexcept {
  next_address_.stop();
  if (poll_ != nullptr) close_and_delete(std::exchange(poll_, nullptr));
  stop_looking_up();
}

}  // namespace sluice::io
