#pragma once

#include <sluice/json/write.hpp>
#include <sluice/reactive/detail/traits.hpp>
#include <sluice/web/detail/parse_text.hpp>
#include <sluice/web/detail/settings/units.hpp>

// A single setting's value, from text and to it.
namespace sluice::detail {

template <class T>
concept DurationSetting = is_instance_of<T, std::chrono::duration>;

template <class T>
concept PathSetting = requires(const T& path) { path.lexically_normal(); };

/// Wide enough for any size, so it may be written as one.
template <class T>
concept SizeSetting = std::is_integral_v<T> && sizeof(T) == 8;

template <class T>
concept TextSetting = std::is_same_v<T, std::string> || PathSetting<T>;

template <class T>
concept ValueSetting = TextValue<T> || PathSetting<T> || DurationSetting<T> || json::detail::HasFromJson<T>;

/// Refuses what is not a whole number of `tick`, and `forever` unless that is a nanosecond.
Duration read_duration_setting(std::string_view text, Duration tick, double most_ticks);
[[noreturn]] void refuse_setting(const std::string& expected, std::string_view text);

/// Throws, saying what it expected.
template <class T>
T read_setting(std::string_view text) {
  if constexpr (json::detail::HasFromJson<T>) {
    using Given = json::detail::ReadAs<T>;
    using Owned = std::conditional_t<std::is_same_v<Given, std::string_view>, std::string, Given>;
    return json::Mapping<T>::from_json(read_setting<Owned>(text));
  } else if constexpr (TextSetting<T>) {
    return T(text);
  } else if constexpr (DurationSetting<T>) {
    constexpr Duration tick =
        std::is_integral_v<typename T::rep> ? std::chrono::duration_cast<Duration>(T(1)) : Duration(1);
    return std::chrono::duration_cast<T>(read_duration_setting(text, tick, static_cast<double>(T::max().count())));
  } else {
    if (const std::optional<T> value = parse_text<T>(text)) return *value;
    if constexpr (SizeSetting<T>) {
      if (const auto size = parse_size(text)) return static_cast<T>(*size);
      refuse_setting(std::is_signed_v<T> ? "expected a whole number, or a size such as 16MiB"
                                         : "expected a whole number from 0 up, or a size such as 16MiB",
                     text);
    }
    refuse_setting(expectation<T>(), text);
  }
}

/// Empty if there is no way to show it.
template <class T>
std::string show_setting(const T& value) {
  if constexpr (json::detail::HasToJson<T>) {
    return show_setting(json::Mapping<T>::to_json(value));
  } else if constexpr (TextSetting<T> || std::is_convertible_v<T, std::string_view>) {
    return std::string(value);
  } else if constexpr (DurationSetting<T>) {
    return format_duration(std::chrono::duration_cast<Duration>(value));
  } else if constexpr (json::NamedEnum<T>) {
    return std::string(json::enum_name(value).value_or(""));
  } else if constexpr (json::TimePoint<T>) {
    return json::format_iso8601(value);
  } else if constexpr (std::is_arithmetic_v<T>) {
    return json::to_string(value);
  } else {
    return {};
  }
}

template <class T>
std::string setting_placeholder() {
  if constexpr (json::NamedEnum<T>) {
    std::string names;
    for (const auto& entry : json::enum_names<T>) names.append(names.empty() ? "" : "|").append(entry.name);
    return names;
  } else {
    return DurationSetting<T> ? "DURATION" : std::is_arithmetic_v<T> ? "NUMBER" : PathSetting<T> ? "PATH" : "TEXT";
  }
}

}  // namespace sluice::detail
