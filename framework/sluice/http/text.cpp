#include <sluice/http/text.hpp>

#include <algorithm>

namespace sluice::http {

std::string_view take_item(std::string_view& list, char separator) noexcept {
  std::size_t end = 0;
  for (bool quoted = false; end < list.size() && (quoted || list[end] != separator); ++end) {
    if (list[end] == '"') quoted = !quoted;
    if (quoted && list[end] == '\\') ++end;
  }
  const std::string_view item = trim(list.substr(0, end));
  list.remove_prefix(std::min(end + 1, list.size()));
  return item;
}

bool has_token(std::string_view list, std::string_view token) noexcept {
  while (!list.empty()) {
    if (equals_ignoring_case(take_item(list, ','), token)) return true;
  }
  return false;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 80;
  return '"' + std::string(text.substr(0, longest)) + (text.size() > longest ? "...\"" : "\"");
}

}  // namespace sluice::http
