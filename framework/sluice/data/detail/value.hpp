#pragma once

#include <sluice/reactive/detail/pool.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sluice::data::detail {

using namespace sluice::detail;

enum class Kind : std::uint8_t {
  null,
  /// `integer` is 0 or 1.
  boolean,
  integer,
  real,
  /// `text` is UTF-8.
  text,
  /// `text` holds the bytes themselves.
  bytes,
  /// `integer` counts microseconds since 1970-01-01T00:00:00Z.
  time,
  /// `integer` counts days since 1970-01-01.
  date,
  /// Only in a Cell: `text` is a number of any precision, as in `-12.50`.
  decimal,
  /// A cell that the driver cannot read, or a value that never reaches one. `text` describes it, for the error.
  unreadable,
};

/// A parameter. Before a driver sees one, the layer has made sure that text is valid UTF-8 with no NUL, that a real is
/// neither NaN nor -0.0, and that a time or date is in the years 1 to 9999.
struct Value {
  Kind kind = Kind::null;
  std::int64_t integer = 0;
  double real = 0;
  std::string text;
};

using Values = std::vector<Value, pool::Allocator<Value>>;

/// One column of one row. Only the member that `kind` names need be set, and `text` points into the driver's buffers.
/// A driver gives the kind that it has at hand, and the layer converts: 0 or 1 to a bool, text to a time or an enum,
/// and one kind of number to another.
struct Cell {
  Kind kind = Kind::null;
  std::int64_t integer = 0;
  double real = 0;
  std::string_view text;
};

}  // namespace sluice::data::detail
