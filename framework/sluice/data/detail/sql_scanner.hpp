#pragma once

#include <sluice/data/engine.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace sluice::data::detail {

struct ScannedSql {
  struct Parameter {
    /// Where its colon is.
    std::size_t offset;
    /// Points into the scanned text, just after the colon.
    std::string_view name;
  };

  /// Each `:name`, in order, repeats included.
  std::vector<Parameter> parameters;
  /// The first word after the start and after each `;`, in lower case. It is empty if a parameter comes first.
  /// Statements with neither have no entry, nor has the END of PostgreSQL's BEGIN ATOMIC.
  std::vector<std::string> verbs;
  /// Whether it has one of the engine's own placeholders, such as `?` or `$1`.
  bool has_native_parameter = false;
  /// Whether it has an INSERT, UPDATE, DELETE or MERGE anywhere, other than in a lock.
  bool has_write = false;
  /// Whether it has FOR UPDATE, FOR SHARE or one of their KEY forms.
  bool has_lock = false;
};

/// An editor may put one at the start of a file of SQL.
constexpr std::string_view without_byte_order_mark(std::string_view sql) noexcept {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return sql.substr(sql.starts_with(mark) ? mark.size() : 0);
}

/// Reads SQL as `engine` would, passing over strings, quoted names, comments, `::` casts and array slices.
/// It takes any bytes, in linear time. What is left unclosed runs to the end, for the engine to refuse.
ScannedSql scan_sql(std::string_view sql, Engine engine);

}  // namespace sluice::data::detail
