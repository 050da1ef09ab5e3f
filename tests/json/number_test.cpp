#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

#include <doctest/doctest.h>

#include "support.hpp"

namespace json_test {

TEST_CASE("integers of every length are written exactly and read back") {
  auto random = seeded_random();
  const auto check = [](auto value) {
    REQUIRE(json::to_string(value) == std::to_string(value));
    REQUIRE(parsed<decltype(value)>(std::to_string(value)) == value);
  };
  for (std::uint64_t power = 1, digits = 1; digits <= 20; ++digits, power *= 10) {
    check(power);
    check(power - 1);
  }
  for (int i = 0; i < 5000; ++i) {
    check(random() >> (i % 64));
    check(static_cast<std::int64_t>(random()) >> (i % 64));
  }
  check(std::numeric_limits<std::int64_t>::min());
  check(std::numeric_limits<std::uint64_t>::max());
  check(std::int8_t{-128});
}

TEST_CASE("an integer outside its type is refused with the range") {
  CHECK(refusal<std::uint8_t>("256") == "expected an integer from 0 to 255");
  CHECK(refusal<std::uint8_t>("2.56e2") == "expected an integer from 0 to 255");
  CHECK(refusal<int>("-2147483649") == "expected an integer from -2147483648 to 2147483647");
  CHECK(refusal<std::uint64_t>("-1") == "expected an integer from 0 to 18446744073709551615");
  CHECK(refusal<std::uint64_t>("18446744073709551616") == "expected an integer from 0 to 18446744073709551615");
  CHECK(refusal<std::int64_t>("9223372036854775808").starts_with("expected an integer from"));
  CHECK(refusal<std::int64_t>("-9223372036854775809").starts_with("expected an integer from"));
}

TEST_CASE("a fraction or exponent gives an integer only when the value is whole and cannot have been rounded") {
  CHECK(parsed<int>("1.0") == 1);
  CHECK(parsed<int>("-1e3") == -1000);
  CHECK(refusal<int>("1.5") == "expected an integer");
  CHECK(refusal<std::int64_t>("9007199254740993.0") ==
        "expected an integer this large to have no fraction or exponent");
}

TEST_CASE("numbers, booleans and strings do not stand in for one another") {
  CHECK(refusal<int>(R"("1")") == "expected an integer");
  CHECK(refusal<double>("null") == "expected a number");
  CHECK(refusal<bool>("1") == "expected true or false");
  CHECK(refusal<std::string>("1") == "expected a string");
  CHECK(echoed<std::vector<bool>>("[true,false]") == "[true,false]");
}

TEST_CASE("floating-point numbers take their shortest form") {
  CHECK(json::to_string(std::array{0.1, 999.99, -2.5, 1e6, 0.000001, 0.1 + 0.2, 1e21, 5e-324, 0.0, -0.0}) ==
        "[0.1,999.99,-2.5,1000000,0.000001,0.30000000000000004,1e+21,5e-324,0,-0.0]");
  CHECK(json::to_string(0.1F) == "0.1");
  CHECK(std::signbit(parsed<double>("-0.0")));
}

TEST_CASE("infinities and NaN are written as null") {
  using Limits = std::numeric_limits<double>;
  CHECK(json::to_string(std::array{Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()}) ==
        "[null,null,null]");
}

TEST_CASE("any finite double or float reads back as itself") {
  auto random = seeded_random();
  const auto check = [](auto value) {
    if (std::isfinite(value)) REQUIRE(parsed<decltype(value)>(json::to_string(value)) == value);
  };
  for (int i = 0; i < 10000; ++i) {
    check(std::bit_cast<double>(random()));
    check(std::bit_cast<float>(static_cast<std::uint32_t>(random())));
  }
  // As a double, its digits lie exactly halfway between two floats.
  check(7.038531e-26F);
  check(std::numeric_limits<float>::max());
  check(std::numeric_limits<double>::lowest());
}

TEST_CASE("short decimals have the digits that to_chars gives") {
  auto random = seeded_random();
  for (int i = 0; i < 10000; ++i) {
    const double value = static_cast<double>(random() >> (14 + i % 37) | 1024) / std::pow(10.0, i % 7);
    char text[64];
    REQUIRE(json::to_string(value) ==
            std::string(text, std::to_chars(text, text + 64, value, std::chars_format::fixed).ptr));
  }
}

TEST_CASE("an integer past 64 bits, as JavaScript writes 1e20, is still a number") {
  CHECK(echoed<std::vector<double>>("[1,100000000000000000000,-100000000000000000000]") == "[1,1e+20,-1e+20]");
}

TEST_CASE("a number too large for a float is refused") {
  CHECK(refusal<float>("3.5e38") == "expected a number from -3.4e38 to 3.4e38");
}

}  // namespace json_test
