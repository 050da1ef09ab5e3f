#pragma once

#include <cstddef>
#include <cstdint>

// Each function needs `number_room` bytes at `at`, may scribble on all of them, and returns the end of its text.
namespace sluice::json::detail {

inline constexpr std::size_t number_room = 32;

char* put_number(std::int64_t value, char* at) noexcept;
char* put_number(std::uint64_t value, char* at) noexcept;

/// The fewest digits that read back as the same value, or null for an infinity or NaN.
char* put_number(double value, char* at) noexcept;
char* put_number(float value, char* at) noexcept;

}  // namespace sluice::json::detail
