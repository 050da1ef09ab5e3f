#include <sluice/io/listener.hpp>

#include <sluice/io/detail/socket_options.hpp>
#include <sluice/reactive/logging.hpp>

#include <netdb.h>
#include <netinet/tcp.h>

#include <memory>
#include <system_error>

namespace sluice::io {

using namespace std::chrono_literals;

ListeningSocket listen_on(const std::string& host, std::uint16_t port) {
  const auto refusal = [&](const std::string& reason) {
    return std::runtime_error("cannot listen on " + host + " port " + std::to_string(port) + ": " + reason);
  };
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  const std::string name = bracketed ? host.substr(1, host.size() - 2) : host;
  const addrinfo wanted{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* first = nullptr;
  if (const int failure = getaddrinfo(name.c_str(), std::to_string(port).c_str(), &wanted, &first)) {
    throw refusal(gai_strerror(failure));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> found(first, freeaddrinfo);

  Descriptor socket(::socket(found->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  const auto set = [&socket](int level, int option, int value) {
    return set_socket_option(socket.get(), level, option, value);
  };
  sockaddr_storage bound{};
  socklen_t size = sizeof bound;
  // Accepted sockets inherit TCP_NODELAY. The kernel cuts the backlog to its own maximum.
  const bool listening = socket && set(SOL_SOCKET, SO_REUSEADDR, 1) && set(IPPROTO_TCP, TCP_NODELAY, 1) &&
                         (found->ai_family != AF_INET6 || set(IPPROTO_IPV6, IPV6_V6ONLY, 0)) &&
                         bind(socket.get(), found->ai_addr, found->ai_addrlen) == 0 &&
                         listen(socket.get(), 65535) == 0 &&
                         getsockname(socket.get(), reinterpret_cast<sockaddr*>(&bound), &size) == 0;
  if (!listening) {
    throw refusal(errno == EADDRINUSE ? "address in use; stop the other process or choose another port"
                                      : std::generic_category().message(errno));
  }
  return {std::move(socket), Address::from(bound)};
}

Listener::Listener(Descriptor listening, Events& events) : listening_(std::move(listening)), events_(events) {
  resume();
}

void Listener::resume() noexcept { watch_.wait_for(DescriptorWatch::Interest::reading); }

// libuv's own accept would close every waiting connection, silently, when descriptors run out.
void Listener::accept_waiting() noexcept {
  constexpr int accepts_per_turn = 64;
  for (int accepted = 0; accepted < accepts_per_turn; ++accepted) {
    if (!events_.has_room_for_connection()) return pause("the connection limit is reached");
    sockaddr_storage peer{};
    socklen_t size = sizeof peer;
    Descriptor socket(
        accept4(listening_.get(), reinterpret_cast<sockaddr*>(&peer), &size, SOCK_NONBLOCK | SOCK_CLOEXEC));
    if (socket) {
      events_.on_connection(std::move(socket), Address::from(peer));
    } else if (errno == EAGAIN) {
      return;
    } else if (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM) {
      return pause(std::generic_category().message(errno));
    }
  }
}

void Listener::pause(const std::string& reason) noexcept {
  watch_.wait_for(DescriptorWatch::Interest::nothing);
  retry_.start(20ms);
  if (detail::now() < next_warning_) return;
  next_warning_ = detail::now() + 1min;
  logging::warning("new connections are waiting: " + reason);
}

}  // namespace sluice::io
