#pragma once

#include <sluice/json/write.hpp>

#include <string>
#include <string_view>
#include <type_traits>

// How values are written into a URL or a URL-encoded form.
namespace sluice::http {

template <class T>
concept Text = std::is_convertible_v<const T&, std::string_view>;

std::string without_json_quotes(std::string json_text);

/// Text as it is; a number, bool, enum or time as JSON spells it, without quotes.
template <class T>
std::string as_text(const T& value) {
  if constexpr (Text<T>) {
    return std::string(std::string_view(value));
  } else if constexpr (std::is_integral_v<T> && sizeof(T) > 1) {
    return std::to_string(value);
  } else {
    return without_json_quotes(json::to_string(value));
  }
}

/// Escapes all but letters, digits and `-._~`, so that the text has no meaning in any part of a URL.
std::string encode_component(std::string_view text);

/// Adds `name=value`, encoded, to a query or a form.
void append_pair(std::string& pairs, std::string_view name, std::string_view value);

}  // namespace sluice::http
