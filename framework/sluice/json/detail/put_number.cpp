#include <sluice/json/detail/put_number.hpp>

#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <string_view>

namespace sluice::json::detail {
namespace {

/// Four bytes for each number under 1000: its three digits, then how many of the first two are leading zeros.
/// The spare bytes at the end let any entry be copied as a word from its first significant digit.
constexpr auto digit_groups = [] {
  std::array<char, 4004> table{};
  for (std::size_t n = 0; n < 1000; ++n) {
    table[4 * n] = static_cast<char>('0' + n / 100);
    table[4 * n + 1] = static_cast<char>('0' + n / 10 % 10);
    table[4 * n + 2] = static_cast<char>('0' + n % 10);
    table[4 * n + 3] = static_cast<char>(n < 10 ? 2 : n < 100 ? 1 : 0);
  }
  return table;
}();

inline char* put_group(std::size_t group, char* at) noexcept {
  std::memcpy(at, &digit_groups[4 * group], 4);
  return at + 3;
}

inline char* put_first_group(std::size_t group, char* at) noexcept {
  const auto zeros = static_cast<unsigned char>(digit_groups[4 * group + 3]);
  std::memcpy(at, &digit_groups[4 * group + zeros], 4);
  return at + 3 - zeros;
}

/// Without its trailing zeros. `group` is not zero.
inline char* put_last_group(std::uint32_t group, char* at) noexcept {
  return put_group(group, at) - (group % 10 == 0 ? 1 : 0) - (group % 100 == 0 ? 1 : 0);
}

inline char* put_six_digits(std::uint32_t value, char* at) noexcept {
  return put_group(value % 1000, put_group(value / 1000, at));
}

char* put_magnitude(std::uint64_t value, char* at) noexcept;

[[gnu::noinline]] char* put_billions(std::uint64_t value, char* at) noexcept {
  const auto rest = static_cast<std::uint32_t>(value % 1'000'000'000);
  return put_six_digits(rest % 1'000'000, put_group(rest / 1'000'000, put_magnitude(value / 1'000'000'000, at)));
}

[[gnu::always_inline]] inline char* put_magnitude(std::uint64_t value, char* at) noexcept {
  if (value < 1000) return put_first_group(value, at);
  if (value >= 1'000'000'000) return put_billions(value, at);
  const auto small = static_cast<std::uint32_t>(value);
  if (small < 1'000'000) return put_group(small % 1000, put_first_group(small / 1000, at));
  return put_six_digits(small % 1'000'000, put_first_group(small / 1'000'000, at));
}

char* put_word(std::string_view word, char* at) noexcept { return at + word.copy(at, word.size()); }

/// Prices and measurements have few decimals and need no search. Two decimals of at most 15 digits are never the
/// same double, so one that reads back as `size` is the shortest. Gives null for any other value.
/// `size` is positive and not whole.
char* put_short_decimal(double size, char* at) noexcept {
  constexpr std::int64_t scale = 1'000'000;
  if (size >= 1e9) return nullptr;
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): the next line checks the result
  const auto scaled = static_cast<std::int64_t>(size * scale + 0.5);
  if (static_cast<double>(scaled) / scale != size) return nullptr;

  at = put_magnitude(static_cast<std::uint64_t>(scaled / scale), at);
  *at = '.';
  const auto decimals = static_cast<std::uint32_t>(scaled % scale);
  if (decimals % 1000 == 0) return put_last_group(decimals / 1000, at + 1);
  return put_last_group(decimals % 1000, put_group(decimals / 1000, at + 1));
}

template <class Float>
char* put_floating(Float value, char* at) noexcept {
  if (!std::isfinite(value)) return put_word("null", at);
  char* const limit = at + number_room;
  if (std::signbit(value)) {
    if (value == 0) return put_word("-0.0", at);  // readers take -0 for an integer and lose the sign
    *at++ = '-';
  }
  const Float size = std::abs(value);
  // Past this not every integer is a Float, and plain digits would claim an exactness that they lack.
  constexpr auto exact_integers = static_cast<Float>(std::int64_t{1} << std::numeric_limits<Float>::digits);
  if (size >= exact_integers) return std::to_chars(at, limit, size, std::chars_format::scientific).ptr;

  const auto whole = static_cast<std::int64_t>(size);
  if (static_cast<Float>(whole) == size) return put_magnitude(static_cast<std::uint64_t>(whole), at);
  if constexpr (std::is_same_v<Float, double>) {
    if (char* end = put_short_decimal(size, at)) return end;
  }
  return std::to_chars(at, limit, size).ptr;
}

}  // namespace

char* put_number(std::uint64_t value, char* at) noexcept { return put_magnitude(value, at); }

char* put_number(std::int64_t value, char* at) noexcept {
  const auto bits = static_cast<std::uint64_t>(value);
  *at = '-';
  return put_magnitude(value < 0 ? 0 - bits : bits, value < 0 ? at + 1 : at);
}

char* put_number(double value, char* at) noexcept { return put_floating(value, at); }

char* put_number(float value, char* at) noexcept { return put_floating(value, at); }

}  // namespace sluice::json::detail
