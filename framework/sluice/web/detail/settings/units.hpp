#pragma once

#include <sluice/reactive/duration.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Sizes and durations as people write them. Letter case does not count, nor does a space before a unit.
namespace sluice::detail {

/// Takes `512B`, `16MiB` (powers of 1024) or `1.5MB` (powers of 1000).
std::optional<std::int64_t> parse_size(std::string_view text);
std::string format_size(std::int64_t bytes);

/// Takes `250ms`, `1.5s`, `1h30m`, `2 days`, `0` or `forever`.
std::optional<Duration> parse_duration(std::string_view text);
std::string format_duration(Duration duration);

}  // namespace sluice::detail
