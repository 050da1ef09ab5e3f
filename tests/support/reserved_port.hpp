#pragma once

#include <sluice/io/descriptor.hpp>

#include <arpa/inet.h>

#include <cstdint>
#include <string>
#include <system_error>

namespace support {

/// A free loopback port that is given to no other program, even while the server that is meant for it is down.
class ReservedPort {
 public:
  // A socket that is bound and not listening keeps a port from being picked, yet lets a server that names it in.
  ReservedPort() : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const int on = 1;
    sockaddr_in bound{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof bound;
    if (bind(socket_.get(), reinterpret_cast<sockaddr*>(&bound), size) != 0 ||
        setsockopt(socket_.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&bound), &size) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot reserve a port");
    }
    number_ = ntohs(bound.sin_port);
  }

  std::uint16_t number() const noexcept { return number_; }
  std::string address() const { return "127.0.0.1:" + std::to_string(number_); }

 private:
  sluice::io::Descriptor socket_;
  std::uint16_t number_ = 0;
};

}  // namespace support
