#include <doctest/doctest.h>
#include <sluice/http/date.hpp>
#include <sluice/http/media.hpp>
#include <sluice/http/message.hpp>
#include <sluice/http/url.hpp>

#include <random>

using namespace sluice;

TEST_CASE("negotiation picks the offer that Accept likes best") {
  constexpr std::string_view offers[] = {media::json, media::ndjson, media::event_stream};
  constexpr std::size_t none = 9;
  const std::pair<std::string_view, std::size_t> cases[] = {
      {"", 0},
      {" */* ", 0},
      {"TEXT/Event-Stream", 2},
      {"text/*", 2},
      {"application/ndjson", 1},
      {"*/*, text/event-stream", 2},
      {"text/html,application/xml;q=0.9,*/*;q=0.8", 0},
      {"text/html, image/gif, *; q=.2, */*; q=.2", 0},
      {"application/json;q=0.5 ,, application/x-ndjson ; Q=0.6", 1},
      {"application/json;q=0, */*", 1},
      {"application/*;q=0, */*;q=0.1", 2},
      {R"(text/html;a="b,application/json", text/event-stream;q=0.1)", 2},
      {"text/html", none},
      {"*/*;q=0", none},
      {"application/jsonx", none},
  };
  for (const auto& [accept, expected] : cases) {
    const std::string_view header = accept;
    CHECK_MESSAGE(media::negotiate(header, offers).value_or(none) == expected, header);
  }
}

TEST_CASE("media types compare without regard to case, spacing or parameters") {
  CHECK(media::is(" Text/Plain ; charset=x", media::text));
  CHECK(media::is_json("application/vnd.api+JSON;v=1"));
  CHECK_FALSE(media::is_json("text/plain; a=b+json"));
  CHECK_FALSE(media::is_json(media::ndjson));
  CHECK(media::parameter(R"(a/b; x="1;y=2" ; CharSet = utf-8)", "charset") == "utf-8");
  CHECK(media::parameter(R"(a/b; x="1;y=2")", "x") == "1;y=2");
  CHECK_FALSE(media::parameter(R"(a/b; x="1;y=2")", "y"));
}

TEST_CASE("URLs are split first and decoded once, and + is a space only in a query") {
  CHECK(http::decode_path_segment("a+b%20c%2Fd%2541") == "a+b c/d%41");
  CHECK(http::decode_query_text("a+b%2Bc%c3%A9") == "a b+cé");
  for (const std::string_view broken : {"%", "%4", "%zz", "%-1", "%+1", "% 1", "%0x"}) {
    CHECK_FALSE(http::has_valid_escapes(broken));
    CHECK(http::decode_path_segment(broken) == broken);
  }
  const std::vector<std::pair<std::string, std::string>> pairs{{"a", "1"}, {"b", ""}, {"a&", "x=y"}, {"", "z"}};
  CHECK(http::parse_query("&a=1&&b&a%26=x=y&=z") == pairs);
}

TEST_CASE("any bytes survive a query") {
  std::mt19937 random(3);
  static constexpr http::CharacterSet only_letters_and_digits("");
  for (int round = 0; round < 500; ++round) {
    std::string text(1 + random() % 10, ' ');
    for (char& byte : text) byte = random() % 2 == 0 ? "%+&=2B"[random() % 6] : static_cast<char>(random());
    const std::string escaped = http::percent_encode(text, only_letters_and_digits);
    const std::string query = std::string("other-name=1&").append(escaped).append("=").append(escaped);
    std::string_view rest = query;
    std::string storage;
    CHECK(http::take_query_value(rest, text, storage) == text);
    CHECK(http::decode_path_segment(escaped) == text);
  }
}

TEST_CASE("headers keep their order, match in any case and are trimmed") {
  HttpHeaders headers;
  headers.add("A", " 1\t").add("B", "x: y").add("a", "").add("A", "3");
  CHECK(headers.view().find("a") == "1");
  CHECK(headers.view().find("b") == "x: y");
  CHECK(headers.view().all("A") == std::vector<std::string_view>{"1", "", "3"});
  CHECK(headers.set("a", "4").view().lines() == "B: x: y\r\na: 4\r\n");
  CHECK(headers.set("B", *headers.view().find("b")).remove("A").view().lines() == "B: x: y\r\n");
}

TEST_CASE("no byte in a header's name or value can start another header") {
  for (int code = 0; code < 256; ++code) {
    const std::string text = std::string("a") + static_cast<char>(code) + 'b';
    HttpHeaders headers;
    if ((code < ' ' && code != '\t') || code == 0x7f) {
      CHECK_THROWS_AS(headers.add("A", text), std::invalid_argument);
      CHECK(headers.view().lines().empty());
    } else {
      CHECK(headers.add("A", text).view().find("a") == text);
    }
    if (code <= ' ' || code == ':' || code >= 0x7f) CHECK_THROWS_AS(headers.add(text, "b"), std::invalid_argument);
  }
  CHECK_THROWS_AS(HttpHeaders().add("", "b"), std::invalid_argument);
}

TEST_CASE("a Host is a name or a bracketed address, with or without a port") {
  for (const char* host : {"a", "a.b:80", "[::1]", "[::1]:80", ""}) CHECK_MESSAGE(http::is_valid_host(host), host);
  for (const char* host : {"a b", "a/b", "a@b", "a:b", "::1", "[::1", "[::1]x", "a:1:2"}) {
    CHECK_FALSE_MESSAGE(http::is_valid_host(host), host);
  }
}

TEST_CASE("dates are written as RFC 9110 asks") {
  CHECK(http::format_date(784111777) == "Sun, 06 Nov 1994 08:49:37 GMT");
}

TEST_CASE("a header's value may come from the same headers, however they have to grow") {
  HttpHeaders headers;
  const std::string value(50, 'v');
  headers.add("A", value);
  for (int copies = 0; copies < 20; ++copies) headers.add("B", *headers.view().find("a"));
  headers.set("A", *headers.view().find("a"));
  CHECK(headers.view().all("b") == std::vector<std::string_view>(20, value));
  CHECK(headers.view().lines().ends_with("A: " + value + "\r\n"));
}
