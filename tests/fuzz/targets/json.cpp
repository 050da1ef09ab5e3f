// JSON: splitting a stream into elements, parsing, binding to structs, and writing.
#include <fuzz/oracle.hpp>

#include <sluice/http/body/splitters.hpp>
#include <sluice/json.hpp>
#include <sluice/json/detail/syntax_check.hpp>
#include <sluice/json/utf8.hpp>

#include <array>
#include <charconv>
#include <chrono>
#include <map>

namespace fuzz::documents {

enum class Colour { red, green };

struct Line {
  std::string name;
  std::optional<std::uint8_t> count;
};

struct Order {
  std::optional<std::int64_t> id;
  std::optional<std::uint64_t> serial;
  std::optional<double> price;
  std::optional<float> weight;
  std::optional<bool> paid;
  std::optional<Colour> colour;
  std::optional<std::chrono::system_clock::time_point> placed;
  std::optional<std::chrono::sys_seconds> shipped;
  std::optional<std::chrono::sys_days> due;
  std::optional<std::array<int, 2>> size;
  std::optional<std::vector<Line>> lines;
  std::optional<std::map<int, std::string>> a_member_with_a_long_name;
};

namespace {

namespace json = sluice::json;
using sluice::http::JsonSplitter;
using sluice::http::LineSplitter;
using sluice::http::TextPiece;

std::string_view without_marks(std::string_view text) {
  while (text.starts_with(sluice::http::byte_order_mark)) text.remove_prefix(3);
  return text;
}

/// What `text` holds, written out again; nothing if it is refused.
template <class T>
std::optional<std::string> rewritten(std::string_view text) {
  const json::Result<T> parsed = json::parse<T>(text);
  if (parsed) return json::to_string(*parsed);
  const std::string_view message = parsed.error().what();
  require(json::is_valid_utf8(message) && message.size() < 1000 && message.find_first_of("\r\n") == std::string::npos,
          "an error is one short line of UTF-8");
  return std::nullopt;
}

void check_parsing(std::string_view input) {
  const json::Result<json::Value> value = json::parse<json::Value>(input);
  const bool well_formed = json::detail::check_syntax(without_marks(input), 128).fault.empty();
  require(well_formed || !value, "the syntax check finds no fault in what simdjson accepts");
  require(!well_formed || value || value.error().reason().contains("more than once"),
          "only a repeated key spoils a well-formed document");
  if (value) require(json::parse<json::Value>(json::to_string(*value)).value() == *value, "a value survives writing");

  const std::optional<std::string> order = rewritten<Order>(input);
  if (!order) return;
  require(well_formed, "only well-formed documents bind");
  require(
      json::parse<json::Value>(rewritten<Order>(*order).value()).value() == json::parse<json::Value>(*order).value(),
      "a struct survives writing");
}

template <class Number>
void check_number(std::string_view input) {
  const json::Result<Number> parsed = json::parse<Number>(input);
  Number expected = 0;
  if (!parsed || std::from_chars(input.data(), input.data() + input.size(), expected).ec != std::errc()) return;
  // simdjson keeps a double, which has too few digits to round a longer number to a float exactly.
  if (std::is_same_v<Number, float> && input.size() > 15) return;
  require(*parsed == expected, "a number is read as the nearest one that its type has");
  require(json::parse<Number>(json::to_string(expected)).value() == expected, "a number survives writing");
}

void check_text(std::string_view input) {
  sluice::ByteBuffer repaired;
  json::append_valid_utf8(input, repaired);
  require(json::is_valid_utf8(input) == (repaired.view() == input), "repair changes only invalid UTF-8");
  require_equal(json::parse<std::string>(json::to_string(input)).value(), repaired.view(), "any text survives writing");
}

void check_array_splitting(std::string_view input) {
  const auto describe = [](sluice::detail::Item item) {
    return rewritten<json::Value>(item.as<TextPiece>().text).value_or("\n") + ',';
  };
  const Decoding all = decode_both_ways<JsonSplitter>(input, input.size(), describe, input.size());
  const Decoding limited = decode_both_ways<JsonSplitter>(input, 16, describe, 16);
  require(all.elements.starts_with(limited.elements), "a limit only cuts the elements short");

  const std::size_t start = input.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos || input[start] != '[') return;
  const json::Result<json::Array> array = json::parse<json::Array>(input, {.max_depth = 129});
  const bool streamed = all.status == 0 && !all.elements.contains('\n');
  require(streamed == static_cast<bool>(array), "an array is as good element by element as it is whole");
  if (!array) return;
  std::string elements;
  for (const json::Value& element : *array) elements += json::to_string(element) + ',';
  require_equal(all.elements, elements, "an array has the same elements either way");
}

void check_line_splitting(std::string_view input) {
  constexpr std::size_t longest = 24;
  std::vector<std::string_view> lines = split(input, '\n');
  if (lines.back().empty()) lines.pop_back();
  if (input.starts_with(sluice::http::byte_order_mark)) lines.front().remove_prefix(3);
  Decoding expected;
  for (std::string_view line : lines) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (line.size() > longest) expected.status = 413;
    if (expected.status == 0) expected.elements += counted(line);
  }
  const auto describe = [](sluice::detail::Item item) { return counted(item.as<TextPiece>().text); };
  const Decoding actual =
      decode_both_ways<LineSplitter>(input, longest + 4, describe, longest, LineSplitter::Blank::keep);
  require_equal(actual.elements, expected.elements, "lines end at LF or CRLF");
  require(actual.status == expected.status, "only a line past the limit is refused");
}

const Target target("json", [](std::string_view input) {
  check_parsing(input);
  check_number<float>(input);
  check_number<double>(input);
  check_text(input);
  check_array_splitting(input);
  check_line_splitting(input);
});

}  // namespace
}  // namespace fuzz::documents
