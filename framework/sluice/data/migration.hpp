#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sluice::data {

/// A numbered schema script, which may have many statements.
struct Migration {
  /// From 1. Gaps are allowed.
  std::int64_t version = 0;
  std::string description;
  std::string sql;
  /// If not empty, each takes the place of `sql` on its engine.
  std::string sqlite;
  std::string postgres;
};

/// Reads a folder's `.sql` files, which are named as in `001_products.sql` or `V1__products.sql`. One that ends in
/// `.sqlite.sql` or `.postgres.sql` is for that engine. It blocks, so call it at start-up. Throws MigrationError,
/// also for a folder with no scripts, which is most likely the wrong one.
std::vector<Migration> read_migrations(const std::string& folder);

}  // namespace sluice::data
