#include <sluice/web/detail/parse_text.hpp>

namespace sluice::detail {

std::optional<bool> parse_bool(std::string_view text) noexcept {
  for (const std::string_view word : {"true", "1", "on", "yes"}) {
    if (http::equals_ignoring_case(text, word)) return true;
  }
  for (const std::string_view word : {"false", "0", "off", "no"}) {
    if (http::equals_ignoring_case(text, word)) return false;
  }
  return std::nullopt;
}

}  // namespace sluice::detail
