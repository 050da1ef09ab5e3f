#pragma once

#include <sluice/redis/settings.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace sluice::redis {

/// A server, and how to use it.
struct Endpoint {
  /// Reads `redis://[[user]:password@]host[:port][/database][?setting=value&...]`.
  /// Throws std::invalid_argument, whose message quotes no part of the URL, since any part may be a stray password.
  static Endpoint parse(std::string_view url, const Settings& settings = {});

  /// For messages, as in `Redis at cache:6379`.
  std::string describe() const;

  std::string host = "localhost";
  std::uint16_t port = 6379;
  std::string user;
  std::string password;
  unsigned database = 0;
  Settings settings;
};

}  // namespace sluice::redis
