#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace sluice::json::detail {

struct SyntaxReport {
  /// "invalid JSON at line 3, column 7: expected ':'", or empty if the text is good.
  std::string fault;

  /// If good text has integers past 64 bits, a copy in which they are floating-point numbers. Otherwise empty.
  std::string rewritten;
};

/// A slow, linear pass over text that simdjson refused, to find the first fault and put it in words.
SyntaxReport check_syntax(std::string_view text, std::size_t max_depth);

}  // namespace sluice::json::detail
