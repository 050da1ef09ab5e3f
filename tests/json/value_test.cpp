#include <utility>
#include <vector>

#include <doctest/doctest.h>

#include "support.hpp"

namespace json_test {

static_assert(!std::is_constructible_v<json::Value, int*> && !std::is_constructible_v<json::Value, char>);

TEST_CASE("a value is built from literals and keeps the order of its members") {
  json::Value user = json::Object{{"name", "Ada"}, {"age", 36}, {"tags", json::Array{"a", 1.5, true, nullptr}}};
  user["address"]["city"] = "London";
  user["scores"].push_back(1U);
  user["tags"][0] = user["name"];
  CHECK(json::to_string(user) ==
        R"({"name":"Ada","age":36,"tags":["Ada",1.5,true,null],"address":{"city":"London"},"scores":[1]})");
}

TEST_CASE("any document passes through a value unchanged") {
  const std::string text =
      R"({"z":[-9223372036854775808,18446744073709551615,0.1,[],{}],"":"é\n","a":{"b":false,"c":null}})";
  CHECK(echoed<json::Value>(text) == text);
  CHECK(echoed<json::Object>(text) == text);
  CHECK(refusal<json::Object>("[]") == "expected an object");
}

TEST_CASE("look-ups on a const value give null for what is not there") {
  const auto value = parsed<json::Value>(R"({"a":[{"b":2}],"n":null})");
  CHECK(value["a"][0]["b"] == 2);
  CHECK(value["a"][1]["b"].is_null());
  CHECK(value["x"][0].is_null());
  CHECK(value.contains("n"));
  CHECK_FALSE(value.contains("x"));
  CHECK(value["a"].kind() == json::Value::Kind::array);
}

TEST_CASE("a value converts to and from typed data by the rules of parse") {
  struct Box {
    int width;
    json::Value extra;
  };
  const json::Value value = json::Value::from(Box{300, json::Array{"x", true, 0.5}});
  CHECK(value.as<Box>().extra[0].as<std::string>() == "x");
  CHECK(value["extra"][1].as<bool>());
  CHECK(value["extra"][2].as<double>() == 0.5);
  CHECK(value["width"].as<int>() == 300);
  CHECK(value["width"].as<double>() == 300.0);
  CHECK_FALSE(value["height"].as<std::optional<int>>().has_value());
  CHECK_THROWS_WITH_AS(value["width"].as<std::uint8_t>(), "expected an integer from 0 to 255", json::ParseError);
}

TEST_CASE("using a value as another kind throws") {
  json::Value number = 1;
  json::Value list = json::Array{1};
  CHECK_THROWS_WITH_AS(number.as_string(), "expected a string", json::ParseError);
  CHECK_THROWS_WITH_AS(number["a"], "expected an object", json::ParseError);
  CHECK_THROWS_WITH_AS(number.push_back(1), "expected an array", json::ParseError);
  CHECK_THROWS_AS(list[1], json::ParseError);
  CHECK_THROWS_WITH_AS(json::Object().at("id"), "id: missing required member", json::ParseError);
}

TEST_CASE("values are equal by content") {
  const auto equal = [](std::string_view a, std::string_view b) {
    return parsed<json::Value>(a) == parsed<json::Value>(b);
  };
  CHECK(equal(R"({"a":1,"b":["x",null]})", R"({"b":["x",null],"a":1.0})"));
  CHECK(equal("9223372036854775808", "9223372036854775808.0"));
  CHECK_FALSE(equal(R"({"a":null})", R"({"b":null})"));
  CHECK_FALSE(equal("[[1,2]]", "[[2,1]]"));
  CHECK_FALSE(equal("9007199254740993", "9007199254740992.0"));
  CHECK_FALSE(equal("-1", "18446744073709551615"));
  CHECK_FALSE(equal("1", "true"));
}

TEST_CASE("a copy is independent, and a value can be assigned a part of itself") {
  auto value = parsed<json::Value>(R"({"a":{"b":[1]}})");
  const json::Value copy = value;
  value = std::move(value["a"]);
  value["b"][0] = 2;
  CHECK(json::to_string(value) == R"({"b":[2]})");
  CHECK(json::to_string(copy) == R"({"a":{"b":[1]}})");
}

TEST_CASE("a wide object finds, keeps and erases its members") {
  constexpr int width = 20000;
  json::Object object;
  json::Value& first = object["first"];
  for (int i = 0; i < width; ++i) object[std::to_string(i)] = i;
  first = "still here";

  auto copy = parsed<json::Object>(json::to_string(object));
  CHECK(json::Value(copy) == json::Value(object));
  CHECK(copy.at("first") == "still here");
  CHECK(copy.erase("77"));
  CHECK_FALSE(copy.erase("77"));
  CHECK(copy.at("19999") == 19999);
  CHECK(copy.size() == width);
}

TEST_CASE("a reference to a member outlives the coming and going of others, and a move of its object") {
  json::Value parsed = json::parse<json::Value>(R"({"gone":1,"kept":"a text that is too long to be inline"})").value();
  const json::Value& kept = parsed["kept"];
  CHECK(parsed.as_object().erase("gone"));
  for (int i = 0; i < 100; ++i) parsed[std::to_string(i)] = i;
  CHECK(parsed.as_object().erase("7"));
  const json::Value moved = std::move(parsed);
  CHECK(&moved["kept"] == &kept);
  CHECK(moved.size() == 100);
  CHECK(moved.as_object().begin()->first == "kept");
}

TEST_CASE("a very deep value is copied, compared and destroyed, and writing it throws") {
  json::Value root;
  json::Value* innermost = &root;
  for (int i = 0; i < 50000; ++i) {
    (*innermost)["a"].push_back(nullptr);
    innermost = &(*innermost)["a"][0];
  }
  const json::Value copy = root;
  CHECK(copy == root);
  *innermost = 1;
  CHECK(copy != root);
  CHECK_THROWS_AS(json::to_string(root), json::WriteError);
}

}  // namespace json_test
