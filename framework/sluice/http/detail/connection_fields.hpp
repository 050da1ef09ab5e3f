#pragma once

#include <sluice/http/text.hpp>

#include <algorithm>
#include <string_view>

namespace sluice::http {

/// Whether a field, in any letter case, is about one HTTP/1.1 connection and not about the message.
inline bool concerns_only_a_connection(std::string_view field) noexcept {
  static constexpr std::string_view names[] = {"connection", "http2-settings",    "keep-alive", "proxy-connection",
                                               "te",         "transfer-encoding", "upgrade"};
  return std::any_of(std::begin(names), std::end(names),
                     [field](std::string_view name) { return equals_ignoring_case(field, name); });
}

}  // namespace sluice::http
