#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

struct sockaddr_storage;

namespace sluice::io {

/// An IP address and a port. An IPv4 address is held in its IPv6-mapped form.
struct Address {
  std::array<std::uint8_t, 16> bytes{};
  std::uint16_t port = 0;

  static Address from(const sockaddr_storage& address) noexcept;

  /// Takes what `host` or `to_string` give, and a bare address in brackets.
  static std::optional<Address> parse(std::string_view text);

  bool is_ipv4() const noexcept;
  /// As in `127.0.0.1` or `::1`.
  std::string host() const;
  /// As in `127.0.0.1:8080` or `[::1]:8080`.
  std::string to_string() const;
};

}  // namespace sluice::io
