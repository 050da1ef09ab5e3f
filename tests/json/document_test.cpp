#include <thread>
#include <vector>

#include <doctest/doctest.h>

#include <sluice/json/detail/syntax_check.hpp>

#include "support.hpp"

namespace json_test {
namespace {

/// What follows the line and column.
std::string cause(std::string_view text) {
  const std::string message = refusal<json::Value>(text);
  return message.starts_with("invalid JSON at line ") ? message.substr(message.find(": ") + 2) : message;
}

}  // namespace

TEST_CASE("a byte order mark and surrounding space are accepted") {
  CHECK(parsed<int>("\xEF\xBB\xBF \r\n\t7\r\n") == 7);
}

TEST_CASE("bytes after the end of the view are not read") { CHECK(parsed<int>(std::string_view("12345", 2)) == 12); }

TEST_CASE("a syntax error gives the line and the column in characters") {
  CHECK(refusal<json::Value>("{\r\n  \"é\" 1\r\n}") == "invalid JSON at line 2, column 7: expected ':', found '1'");
}

TEST_CASE("a syntax error names its cause") {
  CHECK(cause({}) == "the document is empty");
  CHECK(cause("\xEF\xBB\xBF ") == "the document is empty");
  CHECK(cause("[1,]") == "a comma cannot come before a closing bracket");
  CHECK(cause("[1") == "expected ',' or ']', found the end of the document");
  CHECK(cause("{} {}") == "expected the end of the document, found '{'");
  CHECK(cause("{'a':1}") == "expected a member name in double quotes, found a single quote");
  CHECK(cause("{“a”:1}") == "expected a member name in double quotes, found '“'");
  CHECK(cause("// note\n1") == "expected a value, found a comment");
  CHECK(cause("[NaN]") == "expected a value, found 'NaN'");
  CHECK(cause(repeated("x", 10000)) == "expected a value, found '" + repeated("x", 16) + "'");
  CHECK(cause("[01]") == "a number cannot have a leading zero");
  CHECK(cause("[1.]") == "expected a digit, found ']'");
  CHECK(cause("[1e999]") == "the number is out of range");
  CHECK(cause("\"abc") == "expected a closing quote, found the end of the document");
  CHECK(cause("\"a\nb\"") == "a line break or control character in a string must be escaped");
  CHECK(cause(R"("C:\Users")") == R"(expected an escape such as \n or \\ after the backslash, found 'Users')");
  CHECK(cause(R"("\u12")") == R"(expected four hexadecimal digits after \u, found '12')");
  CHECK(cause(R"("\ud83d")") == "half of a surrogate pair is missing");
  CHECK(cause("\"caf\xE9\"") == "the text is not valid UTF-8");
  CHECK(cause(std::string_view("[\0]\0", 4)) == "expected UTF-8, but this looks like UTF-16");
}

TEST_CASE("bad syntax in an unknown member is still refused") {
  struct Known {};
  CHECK(refusal<Known>(R"({"x":[tru]})") == "invalid JSON at line 1, column 7: expected a value, found 'tru'");
}

TEST_CASE("the depth limit is exact, whether or not the innermost container is empty") {
  const auto nested = [](std::size_t depth, std::string_view core) {
    return repeated("[", depth).append(core) + repeated("]", depth);
  };
  for (const char* core : {"", "1"}) {
    CHECK(cause(nested(128, core)) == "accepted");
    CHECK(cause(nested(129, core)) == "nested deeper than 128 levels");
    CHECK(refusal<json::Value>(nested(1, core), {.max_depth = 1}) == "accepted");
    CHECK(refusal<json::Value>(nested(2, core), {.max_depth = 1}) != "accepted");
    CHECK(refusal<json::Value>(nested(1024, core), {.max_depth = SIZE_MAX}) == "accepted");
  }
  CHECK(refusal<json::Value>(nested(100000, ""), {.max_depth = SIZE_MAX}).ends_with("nested deeper than 1024 levels"));
}

TEST_CASE("the parser and the syntax check agree on damaged documents") {
  const std::string_view samples[] = {
      R"({"a":[1,-2.5e+3,true,false,null,{}],"é\n":"\ud83d\ude00\u00e9","n":18446744073709551615})", "true", "null",
      "-10.5", R"("text")"};
  const std::string_view bytes("{}[],:\"\\ -+.019eEudt\n\x80\xC3\0", 24);
  auto random = seeded_random();
  for (int i = 0; i < 10000; ++i) {
    std::string text(samples[i % 2 == 0 ? 0 : random() % std::size(samples)]);
    for (int edits = 1 + i % 3; edits > 0; --edits) {
      const std::size_t place = random() % (text.size() + 1);
      const std::size_t removed = random() % 2;
      const std::size_t added = random() % 2;
      text.replace(place, removed, added, bytes[random() % bytes.size()]);
    }
    CAPTURE(text);
    const std::string fault = json::detail::check_syntax(text, 128).fault;
    REQUIRE(refusal<json::Value>(text) == (fault.empty() ? "accepted" : fault));
    REQUIRE(json::is_valid_utf8(fault));
  }
}

TEST_CASE("small documents are read between large ones") {
  const std::vector<int> large(200000, 7);
  for (int i = 0; i < 2; ++i) {
    CHECK(parsed<std::vector<int>>(json::to_string(large)) == large);
    CHECK(parsed<int>("1") == 1);
  }
}

TEST_CASE("a thread can parse while its thread-local objects are being destroyed") {
  struct LateReader {
    int* result;
    ~LateReader() { *result += *json::parse<int>("2"); }
  };
  int sum = 0;
  std::thread([&sum] {
    thread_local const LateReader late{&sum};
    sum += parsed<int>("1");
  }).join();
  CHECK(sum == 3);
}

}  // namespace json_test
