#pragma once

#include <sluice/http/text.hpp>
#include <sluice/json/enum_names.hpp>
#include <sluice/json/iso8601.hpp>

#include <charconv>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

// Values that arrive as text: in a path, a query, a header or a form.
namespace sluice::detail {

template <class T>
concept TextValue =
    std::is_same_v<T, std::string> || std::is_arithmetic_v<T> || json::NamedEnum<T> || json::TimePoint<T>;

/// Takes true, false, 1, 0, on, off, yes and no, in any letter case.
std::optional<bool> parse_bool(std::string_view text) noexcept;

template <class T>
std::optional<T> parse_number(std::string_view text) noexcept {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  T number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  if constexpr (std::is_floating_point_v<T>) {
    if (!__builtin_isfinite(number)) return std::nullopt;
  }
  return number;
}

/// Spaces around anything but a string do not count, nor does the letter case of an enum's name.
template <class T>
std::optional<T> parse_text(std::string_view text) {
  static_assert(TextValue<T>,
                "a path, query or header value must be a string, a number, a bool, an enum or a time point");
  if constexpr (std::is_same_v<T, std::string>) {
    return std::string(text);
  } else if constexpr (std::is_same_v<T, bool>) {
    return parse_bool(http::trim(text));
  } else if constexpr (std::is_arithmetic_v<T>) {
    return parse_number<T>(http::trim(text));
  } else if constexpr (json::TimePoint<T>) {
    // In a query, the unescaped + of an offset has become a space.
    std::string time(http::trim(text));
    if (const std::size_t space = time.rfind(' '); space != std::string::npos && space > 10) time[space] = '+';
    return json::parse_iso8601<T>(time);
  } else if constexpr (json::NamedEnum<T>) {
    if (const auto exact = json::enum_from_name<T>(http::trim(text))) return exact;
    for (const auto& entry : json::enum_names<T>) {
      if (http::equals_ignoring_case(entry.name, http::trim(text))) return entry.value;
    }
  }
  return std::nullopt;
}

/// What `parse_text<T>` takes, as in `expected a number`.
template <class T>
std::string expectation() {
  if constexpr (std::is_same_v<T, bool>) {
    return "expected true or false";
  } else if constexpr (std::is_integral_v<T>) {
    return "expected a whole number from " + std::to_string(std::numeric_limits<T>::min()) + " to " +
           std::to_string(std::numeric_limits<T>::max());
  } else if constexpr (std::is_floating_point_v<T>) {
    return "expected a number";
  } else if constexpr (json::TimePoint<T>) {
    return "expected ISO 8601, such as " + json::format_iso8601(T());
  } else if constexpr (json::NamedEnum<T>) {
    std::string names;
    for (const auto& entry : json::enum_names<T>) names.append(names.empty() ? "" : ", ").append(entry.name);
    return "expected one of " + names;
  } else {
    return "expected text";
  }
}

}  // namespace sluice::detail
