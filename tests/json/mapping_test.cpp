#include <map>
#include <stdexcept>
#include <vector>

#include <doctest/doctest.h>

#include "support.hpp"

namespace json_test {

struct Product {
  long id = -1;
  double unit_price;
  std::optional<std::string> note;
  void* cache = nullptr;
};

struct Paging {
  std::optional<int> page;
  int size = 20;
};

struct Entity {
  int id = 0;
};

struct Customer : Entity {
  std::string name;
};

class Email {
 public:
  explicit Email(std::string_view text) : text_(text) {
    if (!text.contains('@')) throw std::invalid_argument("not an address:\n" + text_);
  }
  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

struct Invitation {
  int id;
  Email to;
  std::optional<Email> copy;
};

/// Travels as a string that holds another document.
struct Embedded {
  std::vector<std::string> words;
};

struct Secret {};

enum class Colour { red, green = 7, blue = -128, last = 255, crimson = red };
enum Unscoped { first_choice, second_choice };
enum class Small : std::uint8_t { top = 255 };
enum class Status { ok = 200, not_found = 404, teapot = 418 };

}  // namespace json_test

template <>
struct sluice::json::Mapping<json_test::Product> {
  using Product = json_test::Product;
  static constexpr auto members =
      json::members(json::member(&Product::unit_price).named("unitPrice"), json::member(&Product::id).or_default(),
                    json::member(&Product::note).omit_if_null(), json::member(&Product::cache).ignored());
};

template <>
struct sluice::json::Mapping<json_test::Paging> {
  static constexpr auto members = json::members(json::member(&json_test::Paging::page).omit_if_null());
  static constexpr bool allow_defaults = true;
};

template <>
struct sluice::json::Mapping<json_test::Customer> {
  static constexpr auto members = json::members(json::member(&json_test::Customer::id).named("id"),
                                                json::member(&json_test::Customer::name).named("name"));
};

template <>
struct sluice::json::Mapping<json_test::Email> {
  static const std::string& to_json(const json_test::Email& email) { return email.text(); }
  static json_test::Email from_json(std::string_view text) { return json_test::Email(text); }
};

template <>
struct sluice::json::Mapping<json_test::Embedded> {
  static std::string to_json(const json_test::Embedded& embedded) { return json::to_string(embedded.words); }
  static json_test::Embedded from_json(const std::string& text) {
    return {json::parse<std::vector<std::string>>(text).value()};
  }
};

template <>
struct sluice::json::Mapping<json_test::Secret> {
  static const char* to_json(json_test::Secret /*secret*/) { return "***"; }
};

template <>
struct sluice::json::Mapping<json_test::Status> {
  static constexpr EnumName<json_test::Status> names[] = {{json_test::Status::not_found, "NOT_FOUND"}};
};

namespace json_test {

static_assert(json::Writable<Secret> && !json::Readable<Secret>);
static_assert(json::enum_name(Colour::green) == "green" && json::enum_from_name<Colour>("blue") == Colour::blue);
static_assert(json::enum_names<Colour>.size() == 4 && json::enum_names<Unscoped>.size() == 2);

TEST_CASE("a mapping renames, defaults, omits and ignores members") {
  CHECK(echoed<Product>(R"({"unitPrice":2.5,"cache":1,"":1})") == R"({"id":-1,"unitPrice":2.5})");
  CHECK(echoed<Product>(R"({"id":3,"unitPrice":1,"note":"n"})") == R"({"id":3,"unitPrice":1,"note":"n"})");
  CHECK(refusal<Product>(R"({"unit_price":2.5})") == "unitPrice: missing required member");
}

TEST_CASE("allow_defaults lets every member be missing") {
  CHECK(echoed<Paging>("{}") == R"({"size":20})");
  CHECK(echoed<Paging>(R"({"size":5,"page":2})") == R"({"page":2,"size":5})");
}

TEST_CASE("a class that is not a plain struct lists its members") {
  CHECK(echoed<Customer>(R"({"name":"Ada","id":4})") == R"({"id":4,"name":"Ada"})");
}

TEST_CASE("a class with no default constructor travels as another type, wherever it is") {
  CHECK(echoed<std::vector<Email>>(R"(["a@b"])") == R"(["a@b"])");
  CHECK(echoed<std::map<int, Email>>(R"({"1":"a@b"})") == R"({"1":"a@b"})");
  CHECK(echoed<Invitation>(R"({"to":"a@b","id":1})") == R"({"id":1,"to":"a@b","copy":null})");
  CHECK(echoed<Invitation>(R"({"id":1,"to":"a@b","copy":"c@d"})") == R"({"id":1,"to":"a@b","copy":"c@d"})");
  CHECK(refusal<Invitation>(R"({"id":1})") == "to: missing required member");
  CHECK(json::to_string(Secret{}) == R"("***")");
}

TEST_CASE("an exception from a mapping becomes a short error with a path") {
  CHECK(refusal<Invitation>(R"({"id":1,"to":"nobody"})") == "to: not an address: nobody");
  CHECK(refusal<Email>(json::to_string(repeated("x", 10000))).size() < 300);
}

TEST_CASE("a mapping may parse another document in the middle of one") {
  const std::string text = R"(["[\"a\",\"b\"]","[\"c\"]","[]"])";
  CHECK(echoed<std::vector<Embedded>>(text) == text);
  CHECK(refusal<std::vector<Embedded>>(R"(["[]","[1]"])") == "[1]: [0]: expected a string");
}

TEST_CASE("enums travel by name, as values and as keys") {
  CHECK(echoed<std::vector<Colour>>(R"(["red","blue","last"])") == R"(["red","blue","last"])");
  CHECK(echoed<std::map<Unscoped, Small>>(R"({"second_choice":"top"})") == R"({"second_choice":"top"})");
  CHECK(refusal<Colour>(R"("RED")") == R"(expected one of "blue", "red", "green", "last")");
  CHECK(refusal<Unscoped>("0") == R"(expected one of "first_choice", "second_choice")");
}

TEST_CASE("a mapping names enum values outside the scanned range") {
  CHECK(parsed<Status>(R"("NOT_FOUND")") == Status::not_found);
  CHECK(json::to_string(std::array{Status::ok, Status::not_found}) == R"(["ok","NOT_FOUND"])");
}

TEST_CASE("an enum value with no known name throws and leaves the buffer as it was") {
  sluice::ByteBuffer out;
  out.append("kept");
  CHECK_THROWS_AS(json::write(std::array{Status::ok, Status::teapot}, out), json::WriteError);
  CHECK_THROWS_AS(json::write(static_cast<Colour>(1), out), json::WriteError);
  CHECK(out.view() == "kept");
}

}  // namespace json_test
