#include <sluice/json/detail/put_string.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include <sluice/json/utf8.hpp>

namespace sluice::json::detail {
namespace {

// The compiler's own vectors, which become SSE2 or NEON.
using Block = unsigned char __attribute__((vector_size(16)));
using Halves = std::uint64_t __attribute__((vector_size(16)));
constexpr std::size_t block_size = sizeof(Block);

inline Halves bytes_to_escape(Block block) noexcept {
  return std::bit_cast<Halves>((block <= 0x1F) | (block == '"') | (block == '\\'));
}

inline Halves non_ascii_bytes(Block block) noexcept { return std::bit_cast<Halves>(block & 0x80); }

inline bool any_marked(Halves marks) noexcept { return (marks[0] | marks[1]) != 0; }

template <class Word>
inline Word copy_word(const char* from, char* to) noexcept {
  Word word;
  std::memcpy(&word, from, sizeof word);
  std::memcpy(to, &word, sizeof word);
  return word;
}

/// Copies at most a block by overlapping words, so as not to read past the end. Returns the bytes in no set order,
/// filled out with repeats or harmless ones.
[[gnu::always_inline]] inline Block copy_short(const char* from, std::size_t size, char* to) noexcept {
  constexpr std::uint64_t spaces = 0x20202020'20202020;
  Halves seen{spaces, spaces};
  if (size >= 8) {
    seen = Halves{copy_word<std::uint64_t>(from, to), copy_word<std::uint64_t>(from + size - 8, to + size - 8)};
  } else if (size >= 4) {
    const std::uint64_t head = copy_word<std::uint32_t>(from, to);
    seen[0] = head << 32 | copy_word<std::uint32_t>(from + size - 4, to + size - 4);
  } else if (size != 0) {
    std::uint64_t word = spaces;
    word = word << 8 | copy_word<std::uint8_t>(from, to);
    word = word << 8 | copy_word<std::uint8_t>(from + size / 2, to + size / 2);
    seen[0] = word << 8 | copy_word<std::uint8_t>(from + size - 1, to + size - 1);
  }
  return std::bit_cast<Block>(seen);
}

/// How a byte is written. A size of 6 stands for `\u00XX`.
struct ByteSpelling {
  std::array<char, 2> text;
  std::uint16_t size;
};

constexpr std::size_t longest_escape = 6;

constexpr auto byte_spellings = [] {
  std::array<ByteSpelling, 256> spellings{};
  for (std::size_t byte = 0; byte < 256; ++byte) {
    spellings[byte] =
        byte < 0x20 ? ByteSpelling{{'\\', 'u'}, longest_escape} : ByteSpelling{{static_cast<char>(byte)}, 1};
  }
  constexpr std::string_view bytes = "\b\f\n\r\t\"\\";
  constexpr std::string_view letters = "bfnrt\"\\";
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    spellings[static_cast<unsigned char>(bytes[i])] = {{'\\', letters[i]}, 2};
  }
  return spellings;
}();

/// Writes `count` bytes with no branch on which are escaped, since that cannot be predicted. Leaves room for the text
/// after them and the closing quote.
[[gnu::always_inline]] inline char* put_spelled(const char* from, std::size_t count, const char* end, char* at,
                                                ByteBuffer& out) {
  at = make_room(static_cast<std::size_t>(end - from) + count * longest_escape + 1, at, out);
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) {
    const auto byte = static_cast<unsigned char>(from[i]);
    const std::size_t size = byte_spellings[byte].size;
    std::memcpy(at, byte_spellings[byte].text.data(), 2);
    if (size == longest_escape) [[unlikely]] {
      const std::array<char, 4> digits{'0', '0', static_cast<char>('0' + byte / 16), "0123456789abcdef"[byte % 16]};
      std::memcpy(at + 2, digits.data(), digits.size());
    }
    at += size;
  }
  return at;
}

struct Escaped {
  char* end;
  bool has_non_ascii;
};

Escaped put_escaped(std::string_view text, char* at, ByteBuffer& out) {
  const char* from = text.data();
  const char* const end = from + text.size();
  Block seen{};
  while (static_cast<std::size_t>(end - from) > block_size) {
    const auto block = copy_word<Block>(from, at);
    seen |= block;
    at = any_marked(bytes_to_escape(block)) ? put_spelled(from, block_size, end, at, out) : at + block_size;
    from += block_size;
  }

  const Block tail = copy_short(from, static_cast<std::size_t>(end - from), at);
  const bool has_non_ascii = any_marked(non_ascii_bytes(seen | tail));
  if (!any_marked(bytes_to_escape(tail))) return {at + (end - from), has_non_ascii};
  return {put_spelled(from, static_cast<std::size_t>(end - from), end, at, out), has_non_ascii};
}

/// Nearly all text is valid, so it is written first, and written again only if it turns out to need repair.
[[gnu::noinline]] char* finish_string(std::string_view text, char* at, ByteBuffer& out) {
  const std::ptrdiff_t start = at - out.data();
  Escaped written = put_escaped(text, at, out);
  if (written.has_non_ascii && !is_valid_utf8(text)) {
    ByteBuffer repaired;
    append_valid_utf8(text, repaired);
    written = put_escaped(repaired.view(), make_room(string_room(repaired.view()), out.data() + start, out), out);
  }
  *written.end = '"';
  return written.end + 1;
}

}  // namespace

char* put_string(std::string_view text, char* at, ByteBuffer& out) {
  *at++ = '"';
  if (text.size() > block_size) return finish_string(text, at, out);
  const Block block = copy_short(text.data(), text.size(), at);
  if (any_marked(bytes_to_escape(block) | non_ascii_bytes(block))) return finish_string(text, at, out);
  at[text.size()] = '"';
  return at + text.size() + 1;
}

}  // namespace sluice::json::detail
