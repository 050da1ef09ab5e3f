#include <sluice/json/utf8.hpp>

#include <sluice/json/detail/document.hpp>

namespace sluice::json {

// Follows table 3-7 of the Unicode Standard. Limits on the second byte rule out overlong forms, surrogates and
// values past U+10FFFF.
Utf8Sequence first_utf8_sequence(std::string_view text) noexcept {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {1, true};
  if (lead < 0xC2 || lead > 0xF4) return {1, false};

  const std::size_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  unsigned lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  unsigned highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  for (std::size_t i = 1; i < size; ++i) {
    if (i == text.size()) return {i, false};
    const auto byte = static_cast<unsigned char>(text[i]);
    if (byte < lowest || byte > highest) return {i, false};
    lowest = 0x80;
    highest = 0xBF;
  }
  return {size, true};
}

namespace {

std::size_t valid_prefix_size(std::string_view text) noexcept {
  std::size_t size = 0;
  while (size < text.size()) {
    const Utf8Sequence next = first_utf8_sequence({text.data() + size, text.size() - size});
    if (!next.valid) break;
    size += next.size;
  }
  return size;
}

}  // namespace

bool is_valid_utf8(std::string_view text) noexcept {
  constexpr std::size_t worth_vectorising = 16;
  return text.size() < worth_vectorising ? valid_prefix_size(text) == text.size() : detail::validate_long_utf8(text);
}

void append_valid_utf8(std::string_view text, ByteBuffer& out) {
  if (is_valid_utf8(text)) return out.append(text);
  while (true) {
    const std::size_t valid = valid_prefix_size(text);
    out.append(text.substr(0, valid));
    text.remove_prefix(valid);
    if (text.empty()) return;
    out.append("\xEF\xBF\xBD");
    text.remove_prefix(first_utf8_sequence(text).size);
  }
}

}  // namespace sluice::json
