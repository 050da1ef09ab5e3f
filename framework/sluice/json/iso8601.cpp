#include <sluice/json/iso8601.hpp>

#include <sluice/json/detail/spelling.hpp>
#include <sluice/json/errors.hpp>

namespace sluice::json::detail {
namespace {

constexpr std::int64_t seconds_per_day = 86400;

constexpr std::int64_t midnight_of(std::chrono::year_month_day date) {
  return std::chrono::sys_days(date).time_since_epoch().count() * seconds_per_day;
}

constexpr bool has_four_digit_year(std::int64_t seconds) {
  return seconds >= midnight_of(std::chrono::year(0) / 1 / 1) &&
         seconds < midnight_of(std::chrono::year(10000) / 1 / 1);
}

/// Takes a timestamp apart from left to right. A fault is remembered, so it is checked once, at the end.
class TimeScanner {
 public:
  explicit TimeScanner(std::string_view text) : rest_(text) {}

  bool matched_all() const { return valid_ && rest_.empty(); }

  std::int64_t date() {
    const std::chrono::year year(number(4, 9999));
    expect("-");
    const int month = number(2, 12);
    expect("-");
    const std::chrono::year_month_day result = year / month / number(2, 31);
    valid_ &= result.ok();
    return valid_ ? midnight_of(result) : 0;
  }

  Instant time_of_day() {
    expect("Tt ");
    int seconds = number(2, 23) * 3600;
    expect(":");
    seconds += number(2, 59) * 60;
    if (!skip(":")) return {seconds, 0};
    seconds += number(2, 60);  // system_clock has no leap seconds, so :60 runs into the next minute
    return {seconds, skip(".,") ? fraction() : 0};
  }

  int offset() {
    if (skip("Zz")) return 0;
    const bool behind = rest_.starts_with('-');
    expect("+-");
    int seconds = number(2, 23) * 3600;
    if (skip(":") || at_digit()) seconds += number(2, 59) * 60;
    return behind ? -seconds : seconds;
  }

 private:
  bool at_digit() const { return !rest_.empty() && is_digit(rest_.front()); }

  bool skip(std::string_view choices) {
    for (const char choice : choices) {
      if (!rest_.starts_with(choice)) continue;
      rest_.remove_prefix(1);
      return true;
    }
    return false;
  }

  void expect(std::string_view choices) { valid_ &= skip(choices); }

  int digit() {
    if (!at_digit()) {
      valid_ = false;
      return 0;
    }
    const int value = rest_.front() - '0';
    rest_.remove_prefix(1);
    return value;
  }

  int number(int digits, int highest) {
    int value = 0;
    for (int i = 0; i < digits; ++i) value = value * 10 + digit();
    valid_ &= value <= highest;
    return value;
  }

  std::int64_t fraction() {
    std::int64_t nanoseconds = 0;
    std::int64_t weight = std::nano::den;
    do {
      weight /= 10;
      nanoseconds += digit() * weight;
    } while (at_digit());
    return nanoseconds;
  }

  std::string_view rest_;
  bool valid_ = true;
};

template <int Width>
char* put_padded(std::int64_t value, char* at) {
  auto rest = static_cast<std::uint32_t>(value);
  for (int i = Width - 1; i >= 0; --i, rest /= 10) at[i] = static_cast<char>('0' + rest % 10);
  return at + Width;
}

char* put_part(char separator, std::int64_t value, char* at) {
  *at = separator;
  return put_padded<2>(value, at + 1);
}

}  // namespace

std::optional<Instant> parse_instant(std::string_view text, TimeForm form) noexcept {
  TimeScanner scanner(text);
  Instant instant{scanner.date(), 0};
  if (form == TimeForm::date_and_time) {
    const Instant time = scanner.time_of_day();
    instant = {instant.seconds + time.seconds - scanner.offset(), time.nanoseconds};
  }
  if (!scanner.matched_all() || !has_four_digit_year(instant.seconds)) return std::nullopt;
  return instant;
}

char* put_instant(Instant instant, TimeForm form, char* at) {
  if (!has_four_digit_year(instant.seconds))
    throw WriteError("ISO 8601 cannot write a time outside years 0000 to 9999");

  const std::int64_t day = floor_divide(instant.seconds, seconds_per_day);
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(day))};
  at = put_padded<4>(static_cast<int>(date.year()), at);
  at = put_part('-', static_cast<unsigned>(date.month()), at);
  at = put_part('-', static_cast<unsigned>(date.day()), at);
  if (form == TimeForm::date) return at;

  const std::int64_t second = instant.seconds - day * seconds_per_day;
  at = put_part('T', second / 3600, at);
  at = put_part(':', second / 60 % 60, at);
  at = put_part(':', second % 60, at);
  if (instant.nanoseconds != 0) {
    *at = '.';
    at = put_padded<9>(instant.nanoseconds, at + 1);
    while (std::string_view(at - 3, 3) == "000") at -= 3;
  }
  *at = 'Z';
  return at + 1;
}

}  // namespace sluice::json::detail
