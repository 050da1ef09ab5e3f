#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace soak {

inline constexpr std::size_t largest_content = std::size_t{1} << 20;

/// Letters that both sides can work out from a seed, and that differ for each seed and at each place.
inline std::string content(std::uint64_t seed, std::size_t size) {
  static const std::string letters = [] {
    std::string text(2 * largest_content, ' ');
    std::uint64_t state = 1;
    for (char& letter : text) {
      state = state * 6364136223846793005U + 1442695040888963407U;
      letter = static_cast<char>('a' + (state >> 33) % 26);
    }
    return text;
  }();
  return letters.substr(seed * 7919 % largest_content, size);
}

/// The data of a stream's event.
inline std::string event_data(std::uint64_t seed, std::uint64_t index, std::size_t size = 40) {
  return std::to_string(index) + ' ' + content(seed + index, size);
}

inline constexpr std::size_t flood_event_size = 4000;

}  // namespace soak
