#pragma once

#include <string_view>

namespace chat {

/// The text of page.html.
extern const std::string_view page;

}  // namespace chat
