#pragma once

#include <sluice/http/headers.hpp>

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sluice {

enum class SameSite : std::uint8_t { lax, strict, none };

/// A cookie to set. By default scripts cannot read it, and other sites' requests do not carry it.
struct ResponseCookie {
  std::string name;
  /// Any text. What a cookie cannot hold is percent-encoded, and `ServerRequest::cookie` decodes it.
  std::string value;
  /// Unset, it lasts until the browser closes.
  std::optional<std::chrono::seconds> max_age;
  std::string path = "/";
  /// Empty for only the host that set it.
  std::string domain;
  /// Always on for `SameSite::none` and for names that start `__Secure-` or `__Host-`, as browsers require.
  bool secure = false;
  bool http_only = true;
  SameSite same_site = SameSite::lax;
};

namespace http {

/// The value of a Set-Cookie header. Throws std::invalid_argument for a cookie that a browser would drop or misread.
std::string format_cookie(const ResponseCookie& cookie);

/// The decoded value of the first cookie with exactly this name, in any Cookie header.
std::optional<std::string> find_cookie(HeaderView headers, std::string_view name);

}  // namespace http
}  // namespace sluice
