#include <sluice/http/base64.hpp>

namespace sluice::http {
namespace {

constexpr std::string_view base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

}  // namespace

std::string encode_base64(std::string_view bytes) {
  std::string text;
  std::size_t pending = 0;
  int pending_bits = 0;
  for (const char c : bytes) {
    pending = pending << 8 | static_cast<unsigned char>(c);
    for (pending_bits += 8; pending_bits >= 6; pending_bits -= 6)
      text += base64_digits[pending >> (pending_bits - 6) & 63];
  }
  if (pending_bits > 0) text += base64_digits[pending << (6 - pending_bits) & 63];
  return text.append((4 - text.size() % 4) % 4, '=');
}

std::optional<std::string> decode_base64(std::string_view text) {
  text = text.substr(0, text.find_last_not_of('=') + 1);
  if (text.size() % 4 == 1) return std::nullopt;
  std::string bytes;
  std::size_t pending = 0;
  int pending_bits = 0;
  for (const char c : text) {
    const std::size_t digit = base64_digits.find(c);
    if (digit == std::string_view::npos) return std::nullopt;
    pending = pending << 6 | digit;
    pending_bits += 6;
    if (pending_bits < 8) continue;
    pending_bits -= 8;
    bytes += static_cast<char>(pending >> pending_bits);
  }
  return bytes;
}

}  // namespace sluice::http
