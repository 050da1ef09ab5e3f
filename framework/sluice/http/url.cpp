#include <sluice/http/url.hpp>

#include <sluice/http/text.hpp>

#include <algorithm>
#include <array>

namespace sluice::http {
namespace {

constexpr unsigned char not_a_digit = 16;

constexpr auto hex_digit_values = [] {
  std::array<unsigned char, 256> values{};
  values.fill(not_a_digit);
  for (unsigned char value = 0; value < 16; ++value) {
    values[static_cast<unsigned char>("0123456789abcdef"[value])] = value;
    values[static_cast<unsigned char>("0123456789ABCDEF"[value])] = value;
  }
  return values;
}();

/// The byte that the `%` at `at` stands for.
inline std::optional<char> escaped_byte(std::string_view text, std::size_t at) {
  if (text.size() - at < 3) return std::nullopt;
  const unsigned high = hex_digit_values[static_cast<unsigned char>(text[at + 1])];
  const unsigned low = hex_digit_values[static_cast<unsigned char>(text[at + 2])];
  if ((high | low) >= not_a_digit) return std::nullopt;
  return static_cast<char>(high * 16 + low);
}

std::string decode_escapes(std::string_view text, char plus_means) {
  std::string decoded(text);
  char* out = decoded.data();
  for (std::size_t at = 0; at < text.size(); ++at, ++out) {
    const char c = text[at];
    *out = c == '+' ? plus_means : c;
    if (c != '%') continue;
    if (const std::optional<char> escaped = escaped_byte(text, at)) {
      *out = *escaped;
      at += 2;
    }
  }
  decoded.erase(static_cast<std::size_t>(out - decoded.data()));
  return decoded;
}

}  // namespace

bool has_valid_escapes(std::string_view text) noexcept {
  for (std::size_t at = text.find('%'); at != std::string_view::npos; at = text.find('%', at + 1)) {
    if (!escaped_byte(text, at)) return false;
  }
  return true;
}

std::string percent_encode(std::string_view text, const CharacterSet& kept) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string encoded;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (kept.contains(c)) {
      encoded += c;
    } else {
      encoded += {'%', digits[byte / 16], digits[byte % 16]};
    }
  }
  return encoded;
}

std::string decode_path_segment(std::string_view text) { return decode_escapes(text, '+'); }

std::string decode_query_text(std::string_view text) { return decode_escapes(text, ' '); }

std::vector<std::pair<std::string, std::string>> parse_query(std::string_view query) {
  std::vector<std::pair<std::string, std::string>> pairs;
  while (!query.empty()) {
    std::string_view pair = take_until(query, '&');
    if (pair.empty()) continue;
    std::string name = decode_query_text(take_until(pair, '='));
    pairs.emplace_back(std::move(name), decode_query_text(pair));
  }
  return pairs;
}

std::optional<std::string_view> take_query_value(std::string_view& query, std::string_view name, std::string& storage) {
  const auto decoded = [&storage](std::string_view text) -> std::string_view {
    if (std::none_of(text.begin(), text.end(), [](char c) { return c == '%' || c == '+'; })) return text;
    return storage = decode_query_text(text);
  };
  while (!query.empty()) {
    std::string_view pair = take_until(query, '&');
    if (!pair.empty() && decoded(take_until(pair, '=')) == name) return decoded(pair);
  }
  return std::nullopt;
}

}  // namespace sluice::http
