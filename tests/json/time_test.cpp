#include <chrono>

#include <doctest/doctest.h>

#include "support.hpp"

namespace json_test {
namespace {

using Nanos = std::chrono::sys_time<std::chrono::nanoseconds>;
using Millis = std::chrono::sys_time<std::chrono::milliseconds>;
using Seconds = std::chrono::sys_seconds;

template <class T = Nanos>
std::string normalised(std::string_view text) {
  const std::optional<T> time = json::parse_iso8601<T>(text);
  return time ? json::format_iso8601(*time) : "refused";
}

}  // namespace

TEST_CASE("a time is written in UTC with as many groups of decimals as it needs") {
  const Seconds time(std::chrono::seconds(1715938200));
  CHECK(json::to_string(time) == R"("2024-05-17T09:30:00Z")");
  CHECK(json::format_iso8601(time + std::chrono::milliseconds(100)) == "2024-05-17T09:30:00.100Z");
  CHECK(json::format_iso8601(time + std::chrono::microseconds(1)) == "2024-05-17T09:30:00.000001Z");
  CHECK(json::format_iso8601(Nanos(std::chrono::nanoseconds(-1))) == "1969-12-31T23:59:59.999999999Z");
}

TEST_CASE("the usual spellings of a time are read") {
  for (const char* text :
       {"2024-05-17t09:30:00z", "2024-05-17 09:30:00Z", "2024-05-17T09:30Z", "2024-05-17T09:30:00,0Z",
        "2024-05-17T15:00:00+05:30", "2024-05-17T15:00:00+0530", "2024-05-16T23:30:00-10", "2024-05-17T09:29:60Z",
        "2024-05-17T09:30:00.0000000009999999999999-00:00"}) {
    CAPTURE(text);
    CHECK(normalised(text) == "2024-05-17T09:30:00Z");
  }
}

TEST_CASE("an impossible, partial or zoneless time is refused") {
  for (const char* text :
       {"", "2024-05-17", "2024-05-17T09:30:00", "2023-02-29T00:00:00Z", "2024-13-01T00:00:00Z", "2024-05-00T00:00:00Z",
        "2024-05-17T24:00:00Z", "2024-05-17T09:60:00Z", "2024-05-17T09:30:00.Z", "2024-05-17T09:30:00+24:00",
        "2024-05-17T09:30:00+01:", "2024-05-17T09:30:00Z ", "2024-5-17T09:30:00Z"}) {
    CAPTURE(text);
    CHECK(normalised(text) == "refused");
  }
  CHECK(refusal<Nanos>("1715938200") == "expected an ISO 8601 time with Z or an offset, such as 2024-05-17T09:30:00Z");
}

TEST_CASE("precision that the type lacks is dropped, towards the past") {
  CHECK(normalised<Millis>("1969-12-31T23:59:59.9999Z") == "1969-12-31T23:59:59.999Z");
  CHECK(normalised<std::chrono::sys_time<std::chrono::minutes>>("1969-12-31T23:59:30Z") == "1969-12-31T23:59:00Z");
}

TEST_CASE("a time is checked against the range of its type and of four-digit years") {
  CHECK(parsed<Nanos>(json::to_string(Nanos::min())) == Nanos::min());
  CHECK(parsed<Nanos>(json::to_string(Nanos::max())) == Nanos::max());
  CHECK(refusal<Nanos>(R"("2262-04-11T23:47:16.854775808Z")") == "the time is out of range");
  CHECK(refusal<Nanos>(R"("0001-01-01T00:00:00Z")") == "the time is out of range");
  CHECK(normalised<Seconds>("0000-01-01T00:00:00Z") == "0000-01-01T00:00:00Z");
  CHECK(normalised<Seconds>("9999-12-31T23:59:59Z") == "9999-12-31T23:59:59Z");
  CHECK(normalised<Seconds>("9999-12-31T23:59:59-01:00") == "refused");
  CHECK_THROWS_AS(json::to_string(Seconds::max()), json::WriteError);
  CHECK_THROWS_AS(json::to_string(std::chrono::sys_days::min()), json::WriteError);
}

TEST_CASE("sys_days is a date with no time") {
  CHECK(echoed<std::chrono::sys_days>(R"("1960-02-29")") == R"("1960-02-29")");
  CHECK(refusal<std::chrono::sys_days>(R"("2024-05-17T09:30:00Z")") == "expected an ISO 8601 date such as 2024-05-17");
}

TEST_CASE("any time reads back as itself") {
  auto random = seeded_random();
  for (int i = 0; i < 3000; ++i) {
    const Nanos time{std::chrono::nanoseconds(static_cast<std::int64_t>(random()))};
    REQUIRE(parsed<Nanos>(json::to_string(time)) == time);
  }
}

}  // namespace json_test
