#pragma once

#include <string_view>

namespace students {

/// The text of page.html.
extern const std::string_view page;

}  // namespace students
