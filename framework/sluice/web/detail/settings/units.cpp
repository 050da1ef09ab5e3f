#include <sluice/web/detail/settings/units.hpp>

#include <sluice/web/detail/parse_text.hpp>

#include <algorithm>
#include <cmath>
#include <span>

namespace sluice::detail {
namespace {

struct MeasuringUnit {
  /// Separated by spaces, the usual one first.
  std::string_view names;
  std::int64_t worth;
};

constexpr MeasuringUnit size_units[] = {
    {"TiB Ti", 1LL << 40}, {"GiB Gi", 1 << 30}, {"MiB Mi", 1 << 20}, {"KiB Ki", 1 << 10}, {"TB", 1'000'000'000'000},
    {"GB", 1'000'000'000}, {"MB", 1'000'000},   {"kB", 1'000},       {"B byte bytes", 1}};

constexpr MeasuringUnit time_units[] = {{"d day days", 86'400'000'000'000},
                                        {"h hr hour hours", 3'600'000'000'000},
                                        {"m min mins minute minutes", 60'000'000'000},
                                        {"s sec secs second seconds", 1'000'000'000},
                                        {"ms millisecond milliseconds", 1'000'000},
                                        {"us", 1'000},
                                        {"ns", 1}};

std::string_view take_first(std::string_view& text, std::size_t count) {
  const std::string_view taken = text.substr(0, count);
  text.remove_prefix(taken.size());
  return http::trim(taken);
}

/// Removes one number and its unit from the front of `text`.
std::optional<double> take_quantity(std::string_view& text, std::span<const MeasuringUnit> units) {
  constexpr std::string_view digits = "0123456789.";
  const auto number = parse_number<double>(take_first(text, text.find_first_not_of(digits)));
  const std::string_view name = take_first(text, text.find_first_of(digits));
  if (!number) return std::nullopt;
  for (const MeasuringUnit& unit : units) {
    for (std::string_view names = unit.names; !names.empty();) {
      if (http::equals_ignoring_case(http::take_until(names, ' '), name)) {
        return *number * static_cast<double>(unit.worth);
      }
    }
  }
  return std::nullopt;
}

std::optional<std::int64_t> rounded(double amount) {
  if (amount >= 0x1p63) return std::nullopt;
  return std::llround(amount);
}

std::string in_largest_unit(std::int64_t amount, std::span<const MeasuringUnit> units) {
  if (amount == 0) return "0";
  const auto unit = std::find_if(units.begin(), units.end(), [&](auto each) { return amount % each.worth == 0; });
  return std::to_string(amount / unit->worth).append(unit->names.substr(0, unit->names.find(' ')));
}

}  // namespace

std::optional<std::int64_t> parse_size(std::string_view text) {
  if (text == "0") return 0;
  const std::optional<double> bytes = take_quantity(text, size_units);
  return bytes && text.empty() ? rounded(*bytes) : std::nullopt;
}

std::string format_size(std::int64_t bytes) { return in_largest_unit(bytes, size_units); }

std::optional<Duration> parse_duration(std::string_view text) {
  if (text == "0") return Duration::zero();
  if (http::equals_ignoring_case(text, "forever")) return forever;
  double total = 0;
  do {
    const std::optional<double> part = take_quantity(text, time_units);
    if (!part) return std::nullopt;
    total += *part;
  } while (!text.empty());
  const std::optional<std::int64_t> ticks = rounded(total);
  return ticks ? std::optional(Duration(*ticks)) : std::nullopt;
}

std::string format_duration(Duration duration) {
  return duration == forever ? "forever" : in_largest_unit(duration.count(), time_units);
}

}  // namespace sluice::detail
