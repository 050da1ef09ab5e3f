#include <sluice/json/detail/put_string.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include <sluice/json/utf8.hpp>

namespace sluice::json::detail {
namespace {

static_assert(std::endian::native == std::endian::little, "Bytes are found in a word from its lowest bit.");

// The compiler's own vectors, which become SSE2 or NEON.
using Block = unsigned char __attribute__((vector_size(16)));
using Halves = std::uint64_t __attribute__((vector_size(16)));
constexpr std::size_t block_size = sizeof(Block);

inline Halves bytes_to_escape(Block block) noexcept {
  return std::bit_cast<Halves>((block <= 0x1F) | (block == '"') | (block == '\\'));
}

inline Halves non_ascii_bytes(Block block) noexcept { return std::bit_cast<Halves>(block & 0x80); }

inline bool any_marked(Halves marks) noexcept { return (marks[0] | marks[1]) != 0; }

inline int first_marked(Halves marks) noexcept {
  return marks[0] != 0 ? std::countr_zero(marks[0]) / 8 : 8 + std::countr_zero(marks[1]) / 8;
}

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

/// The letter that follows the backslash, or 0 for a byte that stands for itself.
constexpr auto escape_letters = [] {
  std::array<char, 256> letters{};
  for (std::size_t control = 0; control < 0x20; ++control) letters[control] = 'u';
  letters['\b'] = 'b';
  letters['\f'] = 'f';
  letters['\n'] = 'n';
  letters['\r'] = 'r';
  letters['\t'] = 't';
  letters['"'] = '"';
  letters['\\'] = '\\';
  return letters;
}();

/// Writes the escape for the byte at `from`, and leaves room for the text after it and the closing quote.
inline char* put_escape(const char* from, const char* end, char* at, ByteBuffer& out) {
  const auto byte = static_cast<unsigned char>(*from);
  at = make_room(static_cast<std::size_t>(end - from) + 6, at, out);
  at[0] = '\\';
  at[1] = escape_letters[byte];
  if (at[1] != 'u') return at + 2;
  at[2] = '0';
  at[3] = '0';
  at[4] = static_cast<char>('0' + byte / 16);
  at[5] = "0123456789abcdef"[byte % 16];
  return at + 6;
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
    if (const Halves marks = bytes_to_escape(block); any_marked(marks)) {
      const int plain = first_marked(marks);
      at = put_escape(from + plain, end, at + plain, out);
      from += plain + 1;
    } else {
      from += block_size;
      at += block_size;
    }
  }

  const Block tail = copy_short(from, static_cast<std::size_t>(end - from), at);
  const bool has_non_ascii = any_marked(non_ascii_bytes(seen | tail));
  if (!any_marked(bytes_to_escape(tail))) return {at + (end - from), has_non_ascii};
  for (; from != end; ++from) {
    if (escape_letters[static_cast<unsigned char>(*from)] == 0) {
      *at++ = *from;
    } else {
      at = put_escape(from, end, at, out);
    }
  }
  return {at, has_non_ascii};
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
