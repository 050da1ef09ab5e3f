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

}  // namespace sluice::http
