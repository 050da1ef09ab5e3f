#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sluice::hubs {

/// A place in a hub's one order of events. A store never gives the same position to two records.
struct Position {
  /// Names a stretch of the order within which the store cannot have lost or renumbered anything.
  std::uint64_t epoch = 0;
  /// Grows with each record, by any step.
  std::uint64_t sequence = 0;

  bool operator==(const Position&) const = default;
};

/// A random epoch.
std::uint64_t new_epoch();

/// The event id: `1-<epoch in hexadecimal>-<sequence>`, where 1 is the version of this format.
std::string format_id(Position position);

/// Nothing for text that `format_id` did not write.
std::optional<Position> parse_id(std::string_view id);

}  // namespace sluice::hubs
