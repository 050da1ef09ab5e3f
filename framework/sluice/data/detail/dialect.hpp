#pragma once

#include <sluice/data/engine.hpp>

#include <string_view>

namespace sluice::data::detail {

/// Where the SQL that the layer writes differs between engines. In each pattern, `{}` stands for an expression.
struct Dialect {
  Engine engine;
  /// What precedes a parameter's number.
  char placeholder;
  /// A text column, made to compare by its bytes and to have `lower` change only ASCII letters.
  std::string_view bytewise;
  /// The function of (text, part) that gives the part's position from 1, or 0.
  std::string_view position;
  /// The script that starts a migration's transaction, and waits until no other process is in one. Later statements
  /// must see what that process committed. Empty if beginning a transaction already does this.
  std::string_view migration_lock;
  /// Runs after a row is inserted with a given integer id, so that generated ids stay above it. It has the parameters
  /// `:table` (quoted as in SQL), `:column` (not quoted) and `:id`, and does nothing if the column is not generated.
  /// Empty if the engine needs no telling.
  std::string_view advance_ids;
};

}  // namespace sluice::data::detail
