#include <client/scripted/scripted_server.hpp>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <array>
#include <charconv>
#include <stdexcept>

namespace scripted {
namespace {

using sluice::io::Descriptor;

bool is_ready(const Descriptor& socket, short event, int milliseconds) {
  pollfd wanted{.fd = socket.get(), .events = event};
  return poll(&wanted, 1, milliseconds) > 0;
}

void wait_for(const Descriptor& socket, short event) {
  if (!is_ready(socket, event, 60'000)) throw std::runtime_error("the scripted server waited a minute in vain");
}

/// A socket on which `bind` or `connect` has been called with a loopback address. Closed if that failed.
Descriptor on_loopback(int family, std::uint16_t port, int (*act)(int, const sockaddr*, socklen_t)) {
  const bool is_ipv4 = family == AF_INET;
  const sockaddr_in four{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const sockaddr_in6 six{.sin6_family = AF_INET6, .sin6_port = htons(port), .sin6_addr = in6addr_loopback};
  Descriptor made(socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int result = is_ipv4 ? act(made.get(), reinterpret_cast<const sockaddr*>(&four), sizeof four)
                             : act(made.get(), reinterpret_cast<const sockaddr*>(&six), sizeof six);
  return result == 0 ? std::move(made) : Descriptor();
}

}  // namespace

std::string Request::header(std::string_view name) const {
  const std::string start = "\r\n" + std::string(name) + ": ";
  const std::size_t at = head.find(start);
  if (at == std::string::npos) return {};
  return head.substr(at + start.size(), head.find('\r', at + 1) - at - start.size());
}

std::string response(int status, std::string_view body, std::string_view headers) {
  std::string text = "HTTP/1.1 " + std::to_string(status) + " X\r\nContent-Length: " + std::to_string(body.size());
  return text.append("\r\n").append(headers).append("\r\n").append(body);
}

std::string stream_head(std::string_view type) {
  return "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nContent-Type: " + std::string(type) + "\r\n\r\n";
}

std::string chunk(std::string_view bytes) {
  std::array<char, 16> digits{};
  std::string text(digits.data(), std::to_chars(digits.begin(), digits.end(), bytes.size(), 16).ptr);
  return text.append("\r\n").append(bytes).append("\r\n");
}

Request Peer::read_head() {
  Request request{.head = take_through("\r\n\r\n")};
  request.line = request.head.substr(0, request.head.find(" HTTP/1.1\r\n"));
  return request;
}

Request Peer::read_request() {
  Request request = read_head();
  if (const std::string length = request.header("Content-Length"); !length.empty()) {
    request.body = take(std::stoul(length));
  } else if (request.header("Transfer-Encoding") == "chunked") {
    for (std::size_t size = 1; size > 0; take(2)) {
      size = std::stoul(take_through("\r\n"), nullptr, 16);
      request.body += take(size);
    }
  }
  return request;
}

Request Peer::answer(std::string_view bytes) {
  Request request = read_request();
  send(bytes);
  return request;
}

void Peer::send(std::string_view bytes) const {
  while (!bytes.empty()) {
    wait_for(socket_, POLLOUT);
    const ssize_t sent = ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent < 0 && errno != EAGAIN) return;
    if (sent > 0) bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
}

std::size_t Peer::send_until_stalled(std::string_view bytes, std::size_t at_most) {
  std::size_t taken = 0;
  for (; taken < at_most && is_ready(socket_, POLLOUT, 500); taken += bytes.size()) send(bytes);
  return taken;
}

std::string Peer::read_until_closed() {
  while (receive()) {
  }
  return std::exchange(input_, {});
}

bool Peer::is_closed() const { return is_ready(socket_, POLLRDHUP, 0); }

void Peer::end_output() const { shutdown(socket_.get(), SHUT_WR); }

void Peer::reset() {
  const linger at_once{.l_onoff = 1, .l_linger = 0};
  setsockopt(socket_.get(), SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
  close();
}

bool Peer::receive() {
  wait_for(socket_, POLLIN);
  std::array<char, 65536> bytes{};
  const ssize_t size = recv(socket_.get(), bytes.data(), bytes.size(), 0);
  if (size > 0) input_.append(bytes.data(), static_cast<std::size_t>(size));
  return size > 0;
}

std::string Peer::take(std::size_t size) {
  while (input_.size() < size) {
    if (!receive()) throw std::runtime_error("the client closed before it had sent what was expected");
  }
  std::string taken = input_.substr(0, size);
  input_.erase(0, size);
  return taken;
}

std::string Peer::take_through(std::string_view end) {
  while (!input_.contains(end)) {
    if (!receive()) throw std::runtime_error("the client closed before a whole request");
  }
  return take(input_.find(end) + end.size());
}

Server::Server() : listener_(on_loopback(AF_INET, 0, bind)) {
  sockaddr_in bound{};
  socklen_t size = sizeof bound;
  if (listen(listener_.get(), SOMAXCONN) != 0 ||
      getsockname(listener_.get(), reinterpret_cast<sockaddr*>(&bound), &size) != 0) {
    throw std::runtime_error("the scripted server cannot listen");
  }
  port_ = ntohs(bound.sin_port);
  placeholders_.push_back(on_loopback(AF_INET6, port_, bind));
}

Peer Server::accept() const {
  wait_for(listener_, POLLIN);
  Descriptor accepted(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
  const int on = 1;
  setsockopt(accepted.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  return Peer(std::move(accepted));
}

bool Server::has_caller() const { return is_ready(listener_, POLLIN, 0); }

void Server::stop_answering() {
  listen(listener_.get(), 0);
  placeholders_.push_back(on_loopback(AF_INET, port_, connect));
  wait_for(listener_, POLLIN);
}

}  // namespace scripted
