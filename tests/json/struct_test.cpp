#include <algorithm>
#include <any>
#include <array>
#include <deque>
#include <filesystem>
#include <forward_list>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include <doctest/doctest.h>

#include "support.hpp"

namespace json_test {
namespace {

struct Item {
  std::string name;
  double price;
};

struct Order {
  int id;
  std::vector<Item> items;
  std::optional<std::string> note;
};

struct Tree {
  std::optional<int> leaf;
  std::vector<Tree> branches;
};

struct Initialised {
  std::vector<int> sizes{1, 2};
  std::optional<int> limit = 10;
};

struct Nothing {};

struct Wide {
  int column_no_a0, column_no_a1, column_no_a2, column_no_a3, column_no_a4, column_no_a5, column_no_a6, column_no_a7;
  int column_no_b0, column_no_b1, column_no_b2, column_no_b3, column_no_b4, column_no_b5, column_no_b6, column_no_b7;
  int column_no_c0, column_no_c1, column_no_c2, column_no_c3, column_no_c4, column_no_c5, column_no_c6, column_no_c7;
  int column_no_d0, column_no_d1, column_no_d2, column_no_d3, column_no_d4, column_no_d5, column_no_d6, column_no_d7;
  int column_no_e0, column_no_e1, column_no_e2, column_no_e3, column_no_e4, column_no_e5, column_no_e6, column_no_e7;
  int column_no_f0, column_no_f1, column_no_f2, column_no_f3, column_no_f4, column_no_f5, column_no_f6, column_no_f7;
  int column_no_g0, column_no_g1, column_no_g2, column_no_g3, column_no_g4, column_no_g5, column_no_g6, column_no_g7;
  int column_no_h0, column_no_h1, column_no_h2, column_no_h3, column_no_h4, column_no_h5, column_no_h6, column_no_h7;
};

struct Derived : Item {
  int extra;
};

struct WithArray {
  int values[3];
};

struct WithAny {
  std::any anything;
};

struct WithConst {
  const int id;
};

struct WithView {
  std::string_view name;
};

static_assert(json::member_names<Item> == std::array<std::string_view, 2>{"name", "price"});
static_assert(json::member_index(&Order::note) == 2);
static_assert(json::member_count<Wide> == 64);
static_assert(json::Writable<const Tree&> && json::Readable<Tree>);
static_assert(json::Writable<WithConst> && !json::Readable<WithConst>);
static_assert(json::Writable<WithView> && !json::Readable<WithView>);
static_assert(json::Writable<std::span<int>> && !json::Readable<std::span<int>>);
static_assert(json::PlainStruct<WithAny> && !json::PlainStruct<Derived> && !json::PlainStruct<WithArray>);

template <class... T>
constexpr bool none_is_json = (... && (!json::Writable<T> && !json::Readable<T>));
static_assert(
    none_is_json<void, char, int*, void (*)(), std::byte, std::wstring, std::filesystem::path, Derived, WithArray,
                 WithAny, std::vector<WithAny>, std::unique_ptr<int>, std::map<double, int>, std::multimap<int, int>>);

}  // namespace

TEST_CASE("a struct is an object with its members in order of declaration") {
  const std::string text = R"({"id":7,"items":[{"name":"pen","price":1.5}],"note":null})";
  CHECK(json::to_string(Order{7, {{"pen", 1.5}}, std::nullopt}) == text);
  CHECK(echoed<Order>(text) == text);
  CHECK(echoed<Nothing>(R"({"a":1,"":2})") == "{}");
}

TEST_CASE("a local struct needs no declaration elsewhere") {
  struct Local {
    std::optional<Item> größe;
  };
  CHECK(echoed<Local>("{}") == R"({"größe":null})");
}

TEST_CASE("write appends to what the buffer holds") {
  sluice::ByteBuffer out;
  out.append("data: ");
  json::write(Item{"pen", 2}, out);
  CHECK(out.view() == R"(data: {"name":"pen","price":2})");
}

TEST_CASE("members may come in any order, with escaped names, among unknown ones") {
  CHECK(echoed<Item>(
            R"({"x":{"name":[1,{"price":2}]},"price":3,"names":1e3,"nam":-1,"n\u0061me":"pen","name\u0000":0})") ==
        R"({"name":"pen","price":3})");
}

TEST_CASE("a struct may contain itself") {
  const std::string text = R"({"leaf":1,"branches":[{"leaf":null,"branches":[{"leaf":3,"branches":[]}]}]})";
  CHECK(echoed<Tree>(text) == text);
}

TEST_CASE("a member replaces its default, and a missing optional keeps it") {
  CHECK(echoed<Initialised>(R"({"sizes":[3]})") == R"({"sizes":[3],"limit":10})");
  CHECK(echoed<Initialised>(R"({"sizes":[],"limit":null})") == R"({"sizes":[],"limit":null})");
}

TEST_CASE("a struct of 64 members is read from keys in any order") {
  Wide wide{};
  json::apply_members(wide, [next = 0](auto&... members) mutable { ((members = next++), ...); });
  CHECK(wide.column_no_h7 == 63);
  std::vector<std::string> entries;
  entries.reserve(64);
  for (const std::string_view name : json::member_names<Wide>) {
    entries.push_back(json::to_string(name) + ':' + std::to_string(entries.size()));
  }
  auto random = seeded_random();
  for (int i = 0; i < 20; ++i) {
    std::shuffle(entries.begin(), entries.end(), random);
    std::string text = R"({"column_no_z9":0)";
    for (const std::string& entry : entries) text += ',' + entry;
    REQUIRE(echoed<Wide>(text + '}') == json::to_string(wide));
  }
}

TEST_CASE("an error gives the path to the fault") {
  const auto result = json::parse<Order>(
      R"({"id":1,"items":[{"name":"a","price":1},{"name":"b","price":2},{"name":"c","price":"3"}]})");
  REQUIRE_FALSE(result);
  CHECK(result.error().path() == "items[2].price");
  CHECK(result.error().reason() == "expected a number");
  CHECK_THROWS_WITH_AS(result.value(), "items[2].price: expected a number", json::ParseError);
  CHECK(refusal<Order>("[]") == "expected an object");
  CHECK(refusal<Order>(R"({"id":1,"items":{}})") == "items: expected an array");
}

TEST_CASE("a missing member is named, even if it has a default initialiser") {
  CHECK(refusal<Order>(R"({"id":1,"items":[{"name":"a"}]})") == "items[0].price: missing required member");
  CHECK(refusal<Initialised>("{}") == "sizes: missing required member");
}

TEST_CASE("a key that is read must not repeat") {
  CHECK(refusal<Item>(R"({"name":"a","price":1,"name":"b"})") == "name: appears more than once");
  CHECK(refusal<std::map<int, int>>(R"({"1":1,"01":2})") == "01: appears more than once");
  CHECK(refusal<json::Value>(R"([{"a":1,"a":1}])") == "[0].a: appears more than once");
  CHECK(refusal<Item>(R"({"name":"a","price":1,"x":1,"x":2})") == "accepted");
}

TEST_CASE("standard sequences and sets are arrays") {
  CHECK(echoed<std::deque<int>>("[3,1]") == "[3,1]");
  CHECK(echoed<std::list<std::optional<int>>>("[3,null]") == "[3,null]");
  CHECK(echoed<std::forward_list<int>>("[3,1,2]") == "[3,1,2]");
  CHECK(echoed<std::set<std::string>>(R"(["b","a","b"])") == R"(["a","b"])");
  CHECK(echoed<std::unordered_set<int>>("[3]") == "[3]");
  CHECK(echoed<std::vector<std::vector<int>>>("[[],[1]]") == "[[],[1]]");
}

TEST_CASE("a std::array needs exactly its length") {
  CHECK(echoed<std::array<int, 2>>("[3,1]") == "[3,1]");
  CHECK(refusal<std::array<int, 2>>("[3]") == "expected an array of length 2");
  CHECK(refusal<std::array<int, 2>>("[3,1,2]") == "expected an array of length 2");
}

TEST_CASE("maps with string or integer keys are objects") {
  CHECK(echoed<std::map<std::string, int>>(R"({"b\n":1,"":2})") == R"({"":2,"b\n":1})");
  CHECK(echoed<std::map<std::string, int>>("{}") == "{}");
  CHECK(echoed<std::unordered_map<int, bool>>(R"({"-5":true})") == R"({"-5":true})");
  CHECK(echoed<std::map<std::uint64_t, int>>(R"({"18446744073709551615":1})") == R"({"18446744073709551615":1})");
  CHECK(refusal<std::map<std::uint8_t, int>>(R"({"256":1})") == "256: expected the key to be an integer from 0 to 255");
  CHECK(refusal<std::map<std::uint8_t, int>>(R"({"1x":1})") == "1x: expected the key to be an integer from 0 to 255");
}

TEST_CASE("a sender's keys are quoted and cut short in an error") {
  using Scores = std::map<std::string, int>;
  CHECK(refusal<Scores>(R"({"a.b\n":true})") == R"(["a.b\n"]: expected an integer)");
  CHECK(refusal<Scores>("{\"" + repeated("€", 10000) + "\":true}") ==
        "[\"" + repeated("€", 16) + "...\"]: expected an integer");

  const std::string deep = refusal<Tree>(repeated(R"({"branches":[)", 60) + "1" + repeated("]}", 60));
  CHECK(deep.size() < 400);
  CHECK(deep.starts_with("..."));
  CHECK(deep.ends_with("branches[0]: expected an object"));
}

}  // namespace json_test
