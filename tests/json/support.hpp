#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <string_view>

#include <sluice/json.hpp>

namespace json_test {

namespace json = sluice::json;

template <class T>
T parsed(std::string_view text) {
  return json::parse<T>(text).value();
}

template <class T>
std::string refusal(std::string_view text, json::ReadOptions options = {}) {
  const auto result = json::parse<T>(text, options);
  return result ? "accepted" : result.error().what();
}

/// The text after being read as a T and written again.
template <class T>
std::string echoed(std::string_view text) {
  return json::to_string(parsed<T>(text));
}

inline std::string repeated(std::string_view piece, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += piece;
  return text;
}

/// Gives the same numbers on every run.
inline std::mt19937_64 seeded_random() { return std::mt19937_64(20240517); }

}  // namespace json_test
