#pragma once

#include <array>
#include <string>
#include <string_view>

/// The ASCII text rules that HTTP's syntax is built from.
namespace sluice::http {

/// ASCII letters and digits, and some other characters.
class CharacterSet {
 public:
  constexpr explicit CharacterSet(std::string_view others) {
    for (int c = 0; c < 128; ++c) members_[c] = (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
    for (const char c : others) members_[static_cast<unsigned char>(c)] = true;
  }

  constexpr bool contains(char c) const noexcept { return members_[static_cast<unsigned char>(c)]; }

  /// How many characters at the start of `text` are in the set.
  constexpr std::size_t span(std::string_view text) const noexcept {
    std::size_t size = 0;
    while (size != text.size() && contains(text[size])) ++size;
    return size;
  }

  constexpr bool contains_all(std::string_view text) const noexcept {
    // The answer is nearly always yes, so a branch for each character would only cost time.
    bool all = true;
    for (const char c : text) all &= contains(c);
    return all;
  }

 private:
  std::array<bool, 256> members_{};
};

inline constexpr CharacterSet token_characters("!#$%&'*+-.^_`|~");

constexpr bool is_token(std::string_view text) noexcept { return !text.empty() && token_characters.contains_all(text); }

constexpr char to_lower(char c) noexcept { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }

constexpr bool equals_ignoring_case(std::string_view a, std::string_view b) noexcept {
  if (a.size() != b.size()) return false;
  for (std::size_t at = 0; at < a.size(); ++at) {
    if (to_lower(a[at]) != to_lower(b[at])) return false;
  }
  return true;
}

constexpr bool is_blank(char c) noexcept { return c == ' ' || c == '\t'; }

/// A tab is not one.
constexpr bool is_control(char c) noexcept { return (static_cast<unsigned char>(c) < ' ' && c != '\t') || c == 0x7f; }

constexpr std::string_view unquoted(std::string_view text) noexcept {
  return text.size() >= 2 && text.starts_with('"') && text.ends_with('"') ? text.substr(1, text.size() - 2) : text;
}

constexpr std::string_view trim(std::string_view text) noexcept {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Removes and returns what comes before the first `separator`, or all of `text`. The separator is dropped.
constexpr std::string_view take_until(std::string_view& text, char separator) noexcept {
  const std::string_view piece = text.substr(0, text.find(separator));
  text.remove_prefix(piece.size() + (piece.size() < text.size() ? 1 : 0));
  return piece;
}

/// Like `take_until` for a header's list or parameters: it passes over quoted strings, and trims the piece.
std::string_view take_item(std::string_view& list, char separator) noexcept;

/// Whether a comma-separated header value has `token` in it, in any letter case.
bool has_token(std::string_view list, std::string_view token) noexcept;

/// A user's text in quotes for a message, cut short if it is long.
std::string in_quotes(std::string_view text);

}  // namespace sluice::http
