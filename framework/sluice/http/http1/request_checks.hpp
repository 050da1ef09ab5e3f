#pragma once

#include <sluice/http/detail/refusal.hpp>
#include <sluice/http/limits.hpp>
#include <sluice/http/message.hpp>

#include <optional>

namespace sluice::http {

inline constexpr Refusal bad_line_end{400, "a line of the request does not end with CRLF"};

/// What a request's head asks of its connection.
struct ConnectionTerms {
  bool is_http10 = false;
  bool keep_alive = true;
  bool expects_continue = false;
};

/// Finds the parts of `head.bytes`, a whole head that llhttp has accepted, and applies the rules of RFC 9112
/// that some or all versions of llhttp leave to the server.
std::optional<Refusal> inspect_head(RequestHead& head, ConnectionTerms& terms, const Limits& limits) noexcept;

/// With its CR. Spaces around the target count, since a line is refused as soon as this much of it has come.
inline std::size_t longest_request_line(const Limits& limits) noexcept {
  constexpr std::size_t method_and_version = 32;
  return limits.max_target + method_and_version;
}

}  // namespace sluice::http
