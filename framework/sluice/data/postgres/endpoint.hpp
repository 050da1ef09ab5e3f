#pragma once

#include <sluice/data/settings.hpp>

#include <map>
#include <string>

namespace sluice::data::postgres {

/// Where a server is and how to log in.
struct Endpoint {
  /// Throws std::invalid_argument, which quotes no part of the URL.
  static Endpoint parse(const DatabaseSettings& settings);

  /// As in `PostgreSQL at db.example:5432`.
  std::string describe() const;

  /// libpq's keywords and their values.
  std::map<std::string, std::string> options;
  /// For a server that sets no limit on waiting for a lock.
  Duration lock_timeout{};
};

}  // namespace sluice::data::postgres
