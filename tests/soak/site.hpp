#pragma once

#include <support/client.hpp>

#include <atomic>
#include <random>
#include <stdexcept>

namespace soak {

using Dice = std::mt19937_64;

/// The server, as all the clients see it.
struct Site {
  /// With or without TLS, and in either version of HTTP.
  support::Client connect(Dice& dice, int receive_buffer = 0) const {
    return connect({.http2 = dice() % 2 == 0, .tls = dice() % 2 == 0}, receive_buffer);
  }

  support::Client connect_http1(Dice& dice) const { return connect({.tls = dice() % 2 == 0}); }

  support::Client connect(support::Protocol protocol, int receive_buffer = 0) const {
    ++connections;
    return support::Client(protocol.tls ? secure_port : port, "127.0.0.1", receive_buffer, protocol);
  }

  /// Throws unless the two are the same.
  void compare(std::string_view actual, std::string_view expected) const {
    checked_bytes += actual.size();
    if (actual == expected) return;
    throw std::runtime_error("expected " + std::to_string(expected.size()) + " bytes, \"" +
                             std::string(expected.substr(0, 80)) + "\", but got " + std::to_string(actual.size()) +
                             ", \"" + std::string(actual.substr(0, 80)) + '"');
  }

  std::uint16_t port;
  std::uint16_t secure_port;
  mutable std::atomic<std::uint64_t> connections = 0;
  mutable std::atomic<std::uint64_t> checked_bytes = 0;
};

inline void expect(bool holds, const char* promise) {
  if (!holds) throw std::runtime_error(std::string("expected that ") + promise);
}

/// Closes, resets, or half-closes and waits for the server to close.
inline void leave(support::Client& client, Dice& dice) {
  switch (dice() % 3) {
    case 0: return client.close();
    case 1: return client.reset();
    default:
      client.half_close();
      client.read_until_closed();
      client.close();
  }
}

}  // namespace soak
