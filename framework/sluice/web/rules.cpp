#include <sluice/web/rules.hpp>

#include <algorithm>
#include <stdexcept>

namespace sluice::detail {

std::size_t count_characters(std::string_view text) noexcept {
  const auto starts_character = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; };
  return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), starts_character));
}

bool is_all_space(std::string_view text) noexcept {
  return text.find_first_not_of(" \t\r\n\f\v") == std::string_view::npos;
}

void throw_unknown_member() {
  throw std::invalid_argument("a validation rule names a member that the struct's json::Mapping leaves out");
}

}  // namespace sluice::detail
