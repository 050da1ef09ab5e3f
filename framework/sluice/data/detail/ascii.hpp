#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>

namespace sluice::data::detail {

constexpr bool is_upper(char c) noexcept { return c >= 'A' && c <= 'Z'; }
constexpr char to_lower(char c) noexcept { return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; }

inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = to_lower(c);
  return lower;
}

inline constexpr std::string_view white_space = " \t\n\r\f\v";

constexpr std::string_view trimmed(std::string_view text) noexcept {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(white_space)));
  return text.substr(0, text.find_last_not_of(white_space) + 1);
}

inline bool is_any_of(std::string_view word, std::initializer_list<std::string_view> choices) noexcept {
  return std::ranges::contains(choices, word);
}

/// Whether two names differ only in letter case and underscores, as `unit_price` and `unitPrice` do.
inline bool is_same_name(std::string_view one, std::string_view other) {
  const auto plain = [](std::string_view name) {
    std::string letters = lower_case(name);
    std::erase(letters, '_');
    return letters;
  };
  return plain(one) == plain(other);
}

}  // namespace sluice::data::detail
