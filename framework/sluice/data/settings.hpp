#pragma once

#include <sluice/reactive/duration.hpp>

#include <chrono>
#include <cstddef>
#include <string>

namespace sluice::data {

struct DatabaseSettings {
  /// `sqlite:PATH`, `sqlite::memory:` or `postgres://...`.
  std::string url;
  /// If not empty, these take the place of the URL's. SQLite has no use for them.
  std::string user;
  std::string password;
  /// PostgreSQL's connections, for all loops together, or SQLite's reading threads. At least 2.
  std::size_t max_connections = 10;
  /// How long a statement or transaction waits for a connection, or for SQLite's writer.
  Duration acquire_timeout = std::chrono::seconds(30);
};

}  // namespace sluice::data
