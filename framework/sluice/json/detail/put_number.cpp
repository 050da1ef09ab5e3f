#include <sluice/json/detail/put_number.hpp>

#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <string_view>

namespace sluice::json::detail {
namespace {

static_assert(std::endian::native == std::endian::little, "Digits are laid out in a word lowest byte first.");

constexpr std::uint64_t ten_to_8 = 100'000'000;

/// The eight decimal digits of a value under 10^8, one a byte in reading order. Each step halves every lane at once,
/// dividing by a multiplication that is exact over the lane's range.
constexpr std::uint64_t spread_digits(std::uint64_t value) noexcept {
  const std::uint64_t high = static_cast<std::uint32_t>(value) / 10000;
  const std::uint64_t fours = high | (value - high * 10000) << 32;
  const std::uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F'0000007F;
  const std::uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
  const std::uint64_t tens = (twos * 103 >> 10) & 0x000F000F'000F000F;
  return tens | (twos - tens * 10) << 8;
}

inline char* put_digits(std::uint64_t digits, int count, char* at) noexcept {
  const std::uint64_t text = digits | 0x30303030'30303030;
  std::memcpy(at, &text, sizeof text);
  return at + count;
}

inline char* put_leading_digits(std::uint64_t value, char* at) noexcept {
  constexpr std::uint64_t keep_last_digit = std::uint64_t{1} << 56;
  const std::uint64_t digits = spread_digits(value);
  const int zeros = std::countr_zero(digits | keep_last_digit) / 8;
  return put_digits(digits >> (zeros * 8), 8 - zeros, at);
}

inline char* put_magnitude(std::uint64_t value, char* at) noexcept {
  if (value < ten_to_8) return put_leading_digits(value, at);
  const std::uint64_t upper = value / ten_to_8;
  if (upper < ten_to_8) {
    at = put_leading_digits(upper, at);
  } else {
    at = put_digits(spread_digits(upper % ten_to_8), 8, put_leading_digits(upper / ten_to_8, at));
  }
  return put_digits(spread_digits(value % ten_to_8), 8, at);
}

char* put_word(std::string_view word, char* at) noexcept { return at + word.copy(at, word.size()); }

/// Prices and measurements have few decimals and need no search. Two decimals of at most 15 digits are never the
/// same double, so one that reads back as `size` is the shortest. Gives null for any other value.
char* put_short_decimal(double size, char* at) noexcept {
  constexpr std::int64_t scale = 1'000'000;
  if (size >= 1e9) return nullptr;
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): the next line checks the result
  const auto scaled = static_cast<std::int64_t>(size * scale + 0.5);
  if (static_cast<double>(scaled) / scale != size) return nullptr;

  at = put_magnitude(static_cast<std::uint64_t>(scaled / scale), at);
  *at = '.';
  const std::uint64_t decimals = spread_digits(static_cast<std::uint64_t>(scaled % scale) * 100);
  return put_digits(decimals, 8 - std::countl_zero(decimals) / 8, at + 1);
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
