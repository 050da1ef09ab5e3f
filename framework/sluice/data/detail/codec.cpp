#include <sluice/data/detail/codec.hpp>

#include <sluice/data/errors.hpp>
#include <sluice/json/utf8.hpp>

#include <charconv>

namespace sluice::data::detail {
namespace {

constexpr std::int64_t seconds_per_day = 86400;
constexpr double two_to_the_63 = 0x1p63;

template <class Number>
std::optional<Number> parse_number(std::string_view text) noexcept {
  Number number{};
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (fault != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

/// SQLite's own times have no offset, and are in UTC.
std::optional<json::detail::Instant> parse_stored_time(std::string_view text) {
  using json::detail::parse_instant;
  using json::detail::TimeForm;
  if (const auto midnight = parse_instant(text, TimeForm::date)) return midnight;
  if (const auto with_offset = parse_instant(text, TimeForm::date_and_time)) return with_offset;
  return parse_instant(std::string(text) + 'Z', TimeForm::date_and_time);
}

}  // namespace

Value refused(std::string_view what) { return {.kind = Kind::unreadable, .text = std::string(what)}; }

Value real_value(double number) {
  // SQLite would store a NaN as NULL, and drop the sign of a zero.
  if (std::isnan(number)) return refused("NaN");
  return {.kind = Kind::real, .real = number == 0 ? 0 : number};
}

Value text_value(std::string_view text) {
  if (text.contains('\0')) return refused("text with a NUL byte");
  if (!json::is_valid_utf8(text)) return refused("text that is not UTF-8");
  return {.kind = Kind::text, .text = std::string(text)};
}

Value time_value(json::detail::Instant instant, Kind kind) {
  constexpr std::int64_t year_1 = -62'135'596'800;
  constexpr std::int64_t year_10000 = 253'402'300'800;
  if (instant.seconds < year_1 || instant.seconds >= year_10000) return refused("a time outside the years 1 to 9999");
  if (kind == Kind::date) return {.kind = kind, .integer = instant.seconds / seconds_per_day};
  return {.kind = kind, .integer = instant.seconds * std::micro::den + instant.nanoseconds / 1000};
}

void require_storable(const Value& value, std::string_view name) {
  if (value.kind == Kind::unreadable) throw ValueError(std::string(name) + ": the database cannot take " + value.text);
}

std::optional<std::int64_t> integer_in(const Cell& cell) noexcept {
  if (cell.kind == Kind::integer || cell.kind == Kind::boolean) return cell.integer;
  if (cell.kind == Kind::real && cell.real >= -two_to_the_63 && cell.real < two_to_the_63 &&
      std::trunc(cell.real) == cell.real) {
    return static_cast<std::int64_t>(cell.real);
  }
  if (cell.kind != Kind::decimal) return std::nullopt;
  const std::size_t point = cell.text.find('.');
  if (point != std::string_view::npos && cell.text.find_last_not_of('0') != point) return std::nullopt;
  return parse_number<std::int64_t>(cell.text.substr(0, point));
}

std::optional<double> real_in(const Cell& cell) noexcept {
  if (cell.kind == Kind::real) return cell.real;
  if (cell.kind == Kind::decimal) return parse_number<double>(cell.text);
  if (cell.kind != Kind::integer) return std::nullopt;
  const auto number = static_cast<double>(cell.integer);
  if (number >= two_to_the_63 || static_cast<std::int64_t>(number) != cell.integer) return std::nullopt;
  return number;
}

std::optional<json::detail::Instant> instant_in(const Cell& cell) {
  if (cell.kind == Kind::time) return json::detail::to_instant(Timestamp(std::chrono::microseconds(cell.integer)));
  if (cell.kind == Kind::date) return json::detail::Instant{cell.integer * seconds_per_day, 0};
  return cell.kind == Kind::text ? parse_stored_time(cell.text) : std::nullopt;
}

}  // namespace sluice::data::detail
