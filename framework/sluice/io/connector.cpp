#include <sluice/io/connector.hpp>

#include <sluice/io/detail/socket_options.hpp>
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

Connector::~Connector() = default;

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
    try {
      begin_connecting(address);
      failure_ = "connecting timed out";
      return next_address_.start(share);
    } catch (const std::system_error& refusal) {
      failure_ = refusal.code().message();
    }
  }
  events_.on_connect_failed(failure_);
}

void Connector::begin_connecting(const sockaddr_storage& address) {
  socket_ = Descriptor(::socket(address.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (!socket_) throw std::system_error(errno, std::generic_category());
  set_socket_option(socket_.get(), IPPROTO_TCP, TCP_NODELAY, 1);
  // Firewalls forget a connection that is silent for a few minutes.
  set_socket_option(socket_.get(), SOL_SOCKET, SO_KEEPALIVE, 1);
  set_socket_option(socket_.get(), IPPROTO_TCP, TCP_KEEPIDLE, 60);
  if (connect(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 &&
      errno != EINPROGRESS) {
    throw std::system_error(errno, std::generic_category());
  }
  watch_.emplace(socket_.get(), detail::callback<&Connector::on_writable>(this));
  watch_->wait_for(DescriptorWatch::Interest::reading_or_writing);
}

void Connector::on_writable() noexcept {
  if (const int error = take_socket_error(socket_.get())) {
    failure_ = std::generic_category().message(error);
    return try_next_address();
  }
  stop_waiting();
  events_.on_connected(std::move(socket_));
}

void Connector::stop_waiting() noexcept {
  next_address_.stop();
  watch_.reset();
  stop_looking_up();
}

}  // namespace sluice::io
