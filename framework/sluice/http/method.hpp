#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace sluice {

enum class HttpMethod : std::uint8_t { GET, HEAD, POST, PUT, PATCH, DELETE, OPTIONS, TRACE, other };

namespace http {

/// In the order of HttpMethod.
inline constexpr std::array<std::string_view, 8> method_names = {"GET",   "HEAD",   "POST",    "PUT",
                                                                 "PATCH", "DELETE", "OPTIONS", "TRACE"};

constexpr HttpMethod parse_method(std::string_view name) noexcept {
  if (name == "GET") return HttpMethod::GET;
  std::size_t index = 1;
  while (index < method_names.size() && method_names[index] != name) ++index;
  return static_cast<HttpMethod>(index);
}

constexpr bool is_get_or_head(HttpMethod method) noexcept {
  return method == HttpMethod::GET || method == HttpMethod::HEAD;
}

}  // namespace http

constexpr std::string_view name(HttpMethod method) noexcept {
  return method == HttpMethod::other ? "other" : http::method_names[static_cast<std::size_t>(method)];
}

}  // namespace sluice
