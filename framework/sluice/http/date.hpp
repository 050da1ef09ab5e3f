#pragma once

#include <ctime>
#include <string>
#include <string_view>

namespace sluice::http {

/// As in `Sun, 06 Nov 1994 08:49:37 GMT`, whatever the locale.
std::string format_date(std::time_t time);

/// The present time in that form. Valid until the next call on this thread.
std::string_view current_date();

}  // namespace sluice::http
