#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ratio>
#include <string>
#include <string_view>
#include <type_traits>

namespace sluice::json {
namespace detail {

/// Wide enough for years 0000 to 9999 at full precision, which no one chrono type is.
struct Instant {
  std::int64_t seconds;
  std::int64_t nanoseconds;  // 0 to 999,999,999
};

enum class TimeForm { date, date_and_time };

inline constexpr std::size_t instant_room = sizeof("0000-00-00T00:00:00.000000000Z");

std::optional<Instant> parse_instant(std::string_view text, TimeForm form) noexcept;

/// Needs `instant_room` bytes at `at`. Throws WriteError outside years 0000 to 9999.
char* put_instant(Instant instant, TimeForm form, char* at);

template <class T>
inline constexpr bool is_time_point = false;
template <class Rep, class Period>
inline constexpr bool is_time_point<std::chrono::sys_time<std::chrono::duration<Rep, Period>>> =
    std::is_integral_v<Rep> && std::is_signed_v<Rep> &&
    (Period::den == 1 || (Period::num == 1 && 1'000'000'000 % Period::den == 0));

template <class T>
inline constexpr TimeForm time_form = T::period::num % 86400 == 0 ? TimeForm::date : TimeForm::date_and_time;

/// Rounds down, where the built-in operator rounds towards zero.
constexpr std::int64_t floor_divide(std::int64_t value, std::int64_t divisor) noexcept {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

template <class T>
Instant to_instant(T time) noexcept {
  constexpr std::int64_t per_second = T::period::den;
  const std::int64_t ticks = time.time_since_epoch().count();
  std::int64_t seconds = 0;
  if (__builtin_mul_overflow(floor_divide(ticks, per_second), T::period::num, &seconds)) seconds = INT64_MAX;
  return {seconds, (ticks % per_second + per_second) % per_second * (std::nano::den / per_second)};
}

template <class T>
std::optional<T> from_instant(Instant instant) noexcept {
  constexpr std::int64_t per_second = T::period::den;
  std::int64_t whole = floor_divide(instant.seconds, T::period::num);
  std::int64_t part = instant.nanoseconds / (std::nano::den / per_second);
  // Counting back from the next second keeps the product in range for the type's earliest values.
  if (whole < 0) {
    ++whole;
    part -= per_second;
  }
  typename T::rep ticks = 0;
  if (__builtin_mul_overflow(whole, per_second, &whole) || __builtin_add_overflow(whole, part, &ticks)) return {};
  return T(typename T::duration(ticks));
}

}  // namespace detail

/// A system_clock time point that counts whole ticks of a nanosecond or more.
template <class T>
concept TimePoint = detail::is_time_point<T>;

/// Reads "2024-05-17T09:30:00.25+02:00", or "2024-05-17" for sys_days. Precision that T lacks is dropped.
/// Gives nothing for other text, for a time with no offset, and for one that T cannot hold.
template <TimePoint T = std::chrono::system_clock::time_point>
std::optional<T> parse_iso8601(std::string_view text) noexcept {
  const std::optional<detail::Instant> instant = detail::parse_instant(text, detail::time_form<T>);
  return instant ? detail::from_instant<T>(*instant) : std::nullopt;
}

/// Gives UTC with 0, 3, 6 or 9 decimals, or only the date for sys_days. Throws WriteError outside years 0000 to 9999.
template <TimePoint T>
std::string format_iso8601(T time) {
  char text[detail::instant_room];
  return {text, detail::put_instant(detail::to_instant(time), detail::time_form<T>, text)};
}

}  // namespace sluice::json
