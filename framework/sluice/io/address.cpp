#include <sluice/io/address.hpp>

#include <arpa/inet.h>
#include <netinet/in.h>

#include <algorithm>
#include <charconv>
#include <cstring>

namespace sluice::io {
namespace {

constexpr std::array<std::uint8_t, 12> ipv4_prefix = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};

}  // namespace

Address Address::from(const sockaddr_storage& address) noexcept {
  Address result;
  if (address.ss_family == AF_INET6) {
    sockaddr_in6 ipv6{};
    std::memcpy(&ipv6, &address, sizeof ipv6);
    std::memcpy(result.bytes.data(), &ipv6.sin6_addr, sizeof ipv6.sin6_addr);
    result.port = ntohs(ipv6.sin6_port);
  } else {
    sockaddr_in ipv4{};
    std::memcpy(&ipv4, &address, sizeof ipv4);
    std::memcpy(std::copy(ipv4_prefix.begin(), ipv4_prefix.end(), result.bytes.data()), &ipv4.sin_addr,
                sizeof ipv4.sin_addr);
    result.port = ntohs(ipv4.sin_port);
  }
  return result;
}

std::optional<Address> Address::parse(std::string_view text) {
  Address result;
  const std::size_t colon = text.rfind(':');
  if (colon != std::string_view::npos && (text.find(':') == colon || text[colon - 1] == ']')) {
    const auto [end, error] = std::from_chars(text.data() + colon + 1, text.data() + text.size(), result.port);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    text = text.substr(0, colon);
  }
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  const std::string host = (!text.contains(':') ? "::ffff:" : "") + std::string(text);
  const bool valid =
      text.find_first_of(".:") != std::string_view::npos && inet_pton(AF_INET6, host.c_str(), result.bytes.data()) == 1;
  return valid ? std::optional(result) : std::nullopt;
}

bool Address::is_ipv4() const noexcept { return std::equal(ipv4_prefix.begin(), ipv4_prefix.end(), bytes.begin()); }

std::string Address::host() const {
  char text[INET6_ADDRSTRLEN];
  return is_ipv4() ? inet_ntop(AF_INET, &bytes[ipv4_prefix.size()], text, sizeof text)
                   : inet_ntop(AF_INET6, bytes.data(), text, sizeof text);
}

std::string Address::to_string() const {
  return (is_ipv4() ? host() : '[' + host() + ']') + ':' + std::to_string(port);
}

}  // namespace sluice::io
