#include <vector>

#include <doctest/doctest.h>

#include "support.hpp"

namespace json_test {
namespace {

std::string repaired(std::string_view text) {
  sluice::ByteBuffer out;
  json::append_valid_utf8(text, out);
  return std::string(out.view());
}

}  // namespace

TEST_CASE("quotes, backslashes and control characters are escaped, and nothing else") {
  CHECK(json::to_string(std::string("\"\\\b\f\n\r\t\x1F/\x7F é€😀") + '\0') ==
        "\"\\\"\\\\\\b\\f\\n\\r\\t\\u001f/\x7F é€😀\\u0000\"");
}

TEST_CASE("literals, pointers, views and character arrays are written as strings") {
  const char* pointer = "b";
  const char* null = nullptr;
  const char padded[8] = "d";
  const char unterminated[2] = {'e', 'f'};
  CHECK(json::to_string("a") == R"("a")");
  CHECK(json::to_string(pointer) == R"("b")");
  CHECK(json::to_string(null) == "null");
  CHECK(json::to_string(std::string_view()) == R"("")");
  CHECK(json::to_string(padded) == R"("d")");
  CHECK(json::to_string(unterminated) == R"("ef")");
}

TEST_CASE("escapes and surrogate pairs are decoded") {
  CHECK(parsed<std::string>(R"("\u00e9\ud83d\ude00\/\u0000")") == std::string("é😀/") + '\0');
}

TEST_CASE("each maximal invalid sequence becomes one replacement character") {
  CHECK(repaired("a\xF1\x80\x80\xE1\x80\xC2z\x80y\x80\xBFx") == "a���z�y��x");
  CHECK(repaired("\xC0\xAF") == "��");            // overlong
  CHECK(repaired("\xE0\x9F\xBF") == "���");       // overlong
  CHECK(repaired("\xED\xA0\x80") == "���");       // surrogate
  CHECK(repaired("\xF4\x90\x80\x80") == "����");  // past U+10FFFF
  CHECK(repaired("cut short \xF0\x9F\x98") == "cut short �");
  CHECK(repaired("\xED\x9F\xBF\xF4\x8F\xBF\xBF\n") == "\xED\x9F\xBF\xF4\x8F\xBF\xBF\n");
}

TEST_CASE("a special byte is found at every position of strings of every length") {
  for (std::size_t size = 1; size <= 50; ++size) {
    for (std::size_t place = 0; place < size; ++place) {
      const std::string before(place, 'a');
      const std::string after(size - place - 1, 'b');
      const auto around = [&](std::string_view middle) { return std::string(before).append(middle).append(after); };
      REQUIRE(json::to_string(around("\"")) == '"' + around("\\\"") + '"');
      REQUIRE(json::to_string(around("\xFF")) == '"' + around("�") + '"');
    }
  }
}

TEST_CASE("any bytes are written as one line that reads back as their repaired form") {
  const std::string_view pieces[] = {"a", "plain words ", "\"", "\\", "\n", "\x01", "é", "€", "😀", "\xE2\x82", "\x80"};
  auto random = seeded_random();
  for (int i = 0; i < 3000; ++i) {
    const std::size_t choices = 1 + random() % std::size(pieces);
    std::string text;
    for (std::size_t count = random() % 80; count > 0; --count) text += pieces[random() % choices];
    // An allocation of the exact size lets AddressSanitizer see a read past the end.
    const std::vector<char> exact(text.begin(), text.end());
    sluice::ByteBuffer out;
    const std::size_t used = random() % 300;
    out.append(std::string(used, ' '));
    json::write(std::string_view(exact.data(), exact.size()), out);
    REQUIRE(out.size() <= out.capacity());
    REQUIRE(!out.view().contains('\n'));
    REQUIRE(parsed<std::string>(out.view()) == repaired(text));
  }
}

TEST_CASE("a string that grows sixfold is written whole") {
  CHECK(json::to_string(std::string(5000, '\x01')) == '"' + repeated("\\u0001", 5000) + '"');
}

}  // namespace json_test
