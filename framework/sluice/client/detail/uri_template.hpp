#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace sluice::detail {

/// Puts the values, encoded, in place of each `{name}` in turn. Throws std::invalid_argument if they are too many or
/// too few, or if one would make an empty, `.` or `..` segment, which no encoding keeps from naming another path.
std::string expand_uri(std::string_view pattern, std::initializer_list<std::string> values);

}  // namespace sluice::detail
