#pragma once

#include <ctime>
#include <optional>
#include <string>
#include <string_view>

namespace sluice::http {

/// As in `Sun, 06 Nov 1994 08:49:37 GMT`, whatever the locale.
std::string format_date(std::time_t time);

/// Reads that form, and the two older ones that HTTP allows.
std::optional<std::time_t> parse_date(std::string_view text);

/// The present time, formatted. Valid until the next call on this thread.
std::string_view current_date();

}  // namespace sluice::http
