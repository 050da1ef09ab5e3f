#include <doctest/doctest.h>

#include <sluice/redis/detail/endpoint.hpp>

namespace redis_test {

using sluice::redis::Endpoint;

TEST_CASE("a URL gives the server, user, password and database") {
  const std::pair<const char*, const char*> cases[] = {
      {"redis://cache", "Redis at cache:6379   0"},
      {"redis://", "Redis at localhost:6379   0"},
      {" REDIS://cache:7000/ \r\n", "Redis at cache:7000   0"},
      {"redis://[::1]:7000/3", "Redis at [::1]:7000   3"},
      {"redis://[::1]", "Redis at [::1]:6379   0"},
      {"redis://:secret@cache", "Redis at cache:6379  secret 0"},
      {"redis://secret@cache", "Redis at cache:6379  secret 0"},
      {"redis://ada:s%40%25+t@cache/1", "Redis at cache:6379 ada s@%+t 1"},
      {"redis://ada:a/b?c#d:e@f@cache", "Redis at cache:6379 ada a/b?c#d:e@f 0"},
  };
  for (const auto& [url, expected] : cases) {
    const Endpoint read = Endpoint::parse(url);
    CHECK(read.describe() + " " + read.user + " " + read.password + " " + std::to_string(read.database) == expected);
  }
}

TEST_CASE("a URL's query overrides the settings") {
  const auto settings = Endpoint::parse("redis://cache/0?command_timeout_ms=250&max_waiting=7",
                                        {.max_waiting = 1, .max_waiting_bytes = 9})
                            .settings;
  CHECK(settings.command_timeout.count() == 250'000'000);
  CHECK(settings.max_waiting == 7);
  CHECK(settings.max_waiting_bytes == 9);
}

TEST_CASE("a bad URL is refused with a reason, and without its password") {
  const std::pair<const char*, const char*> cases[] = {
      {"ada:secret@cache", "begin with redis://"},
      {"rediss://:secret@cache", "TLS"},
      {"redis://ada:secret", "the port"},
      {"redis://:secret@cache:65536", "the port"},
      {"redis://:secret@cache:0", "the port"},
      {"redis://cache/secret", "database"},
      {"redis://cache?password=secret", "can set only"},
      {"redis://cache?max_waiting=0", "positive"},
      {"redis://secret cache", "the host"},
      {"redis://[::1", "the host"},
  };
  for (const auto& each : cases) {
    std::string message;
    try {
      Endpoint::parse(each.first);
    } catch (const std::invalid_argument& refusal) {
      message = refusal.what();
    }
    CAPTURE(message);
    CHECK(message.contains(each.second));
    CHECK(!message.contains("secret"));
  }
  CHECK_THROWS_AS(Endpoint::parse("redis://cache", {.command_timeout = {}}), std::invalid_argument);
}

}  // namespace redis_test
