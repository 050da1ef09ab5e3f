#pragma once

#include <sluice/reactive/demand.hpp>

#include <stdexcept>

namespace sluice {

namespace detail {

/// The most elements that wait in one place, for demand or for another thread, unless the user names another bound.
inline constexpr Demand default_backlog = 65'536;

}  // namespace detail

/// What `flux::create` does with a value that its subscriber has not asked for.
struct OverflowStrategy {
  enum class WhenFull { fail, refuse, keep_latest };

  /// Keeps up to `capacity` values. One more ends the stream, after them, with an OverflowError.
  static constexpr OverflowStrategy buffer(Demand capacity = detail::default_backlog) {
    if (capacity <= 0) throw std::invalid_argument("OverflowStrategy::buffer: the capacity must be at least 1");
    return {capacity, WhenFull::fail};
  }
  /// Keeps every value, for as long as memory lasts.
  static constexpr OverflowStrategy unbounded_buffer() noexcept { return {unbounded, WhenFull::fail}; }
  /// Drops it.
  static constexpr OverflowStrategy drop() noexcept { return {0, WhenFull::refuse}; }
  /// Keeps it in place of the one before.
  static constexpr OverflowStrategy latest() noexcept { return {0, WhenFull::keep_latest}; }
  /// Ends the stream with an OverflowError.
  static constexpr OverflowStrategy error() noexcept { return {0, WhenFull::fail}; }

  Demand capacity;
  WhenFull when_full;
};

}  // namespace sluice
