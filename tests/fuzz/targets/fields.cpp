// The small languages within a request: paths, queries, Accept, cookies, ranges and dates.
#include <fuzz/oracle.hpp>

#include <sluice/http/conditional.hpp>
#include <sluice/http/cookie.hpp>
#include <sluice/http/date.hpp>
#include <sluice/http/media.hpp>
#include <sluice/http/message.hpp>
#include <sluice/http/url.hpp>
#include <sluice/web/detail/parse_text.hpp>
#include <sluice/web/detail/path_pattern.hpp>

#include <algorithm>
#include <stdexcept>

namespace fuzz::fields {
namespace {

using namespace sluice;
using namespace sluice::http;

constexpr CharacterSet unreserved("-._~");

void check_path(std::string_view text) {
  static const detail::PathPattern one("/a/{value}");
  static const detail::PathPattern rest("/{*value}");
  const std::string path = "/a/" + percent_encode(text, unreserved);
  require(one.matches(path) == !text.empty(), "any text can be one segment");
  require_equal(one.variable("value", path).value(), text, "a segment is decoded exactly once");

  if (rest.matches(text)) {
    const std::string value = rest.variable("value", text).value();
    for (const std::string_view name : split(value, '/')) {
      require(name != "." && name != ".." && (value.empty() || !name.empty()) &&
                  name.find_first_of(std::string_view("\\\0", 2)) == std::string_view::npos,
              "the rest of a path only goes down");
    }
  }
  try {
    const RequestHead head = RequestHead::from_parts(HttpMethod::GET, text, HeaderView());
    const std::string_view found = head[head.path];
    require((found.empty() || found.starts_with('/')) && found.find_first_of("?#") == std::string_view::npos &&
                has_valid_escapes(found) && is_valid_host(head[head.host]),
            "an accepted target has a plain path and host");
  } catch (const std::invalid_argument&) {
    require(!text.starts_with('/') || text.find_first_of("%#") != std::string_view::npos, "a plain path is accepted");
  }
}

void check_query(std::string_view text) {
  const auto pairs = parse_query(text);
  std::string encoded;
  std::string storage;
  std::string_view rest = text;
  for (const auto& [name, value] : pairs) {
    require(take_query_value(rest, name, storage) == value, "a look-up agrees with the list of pairs");
    encoded += percent_encode(name, unreserved) + '=' + percent_encode(value, unreserved) + '&';
  }
  require(parse_query(encoded) == pairs, "pairs survive encoding");

  using Time = std::chrono::system_clock::time_point;
  if (const auto time = detail::parse_text<Time>(text)) {
    require(detail::parse_text<Time>(json::format_iso8601(*time)) == time, "a time survives writing");
  }
  if (const auto number = detail::parse_text<int>(text)) {
    require(detail::parse_text<double>(text) == static_cast<double>(*number), "a number is the same in any type");
  }
}

void check_accept(std::string_view text) {
  static constexpr std::string_view offers[] = {media::json, media::ndjson, media::event_stream, media::html};
  const std::optional<std::size_t> chosen = media::negotiate(text, offers);
  for (std::size_t index = 0; index < std::size(offers); ++index) {
    const bool acceptable = media::negotiate(text, {&offers[index], 1}).has_value();
    require(acceptable ? chosen.has_value() : chosen != index, "an offer is chosen exactly when one is acceptable");
  }
  std::string lower(text);
  std::transform(lower.begin(), lower.end(), lower.begin(), to_lower);
  require(media::negotiate(' ' + lower, offers) == chosen, "letter case and spacing do not count in Accept");
  const double quality = media::quality(text);
  require(quality >= 0 && quality <= 1, "a quality lies from 0 to 1");
}

void check_cookie(std::string_view text) {
  if (text.size() > 1000) return;
  const std::string set = format_cookie({.name = "a", .value = std::string(text)});
  require(split(set, ';').size() == 4, "a cookie's value adds no attribute");
  HttpHeaders request;
  request.add("Cookie", "b=1; " + set.substr(0, set.find(';')) + "; a=later");
  require_equal(find_cookie(request.view(), "a").value(), text, "a cookie comes back as it was set");
}

void check_date(std::string_view text) {
  if (const std::optional<std::time_t> time = parse_date(text)) {
    require(*time < 0 || *time > 253'402'300'799 || parse_date(format_date(*time)) == time, "a date survives writing");
  }
}

void check_headers(HeaderView headers) {
  if (const auto cookie = find_cookie(headers, "a")) {
    require(cookie->size() < headers.joined("cookie").size(), "a cookie comes from a Cookie header");
  }
  for (const std::uint64_t size : {std::uint64_t{0}, std::uint64_t{100}, ~std::uint64_t{0}}) {
    const Selection bytes = select_bytes(HttpMethod::GET, headers, {"\"tag\"", 784'111'777, size});
    if (bytes.status == 200) {
      require(bytes.offset == 0 && bytes.size == size, "a 200 has the whole");
    } else if (bytes.status == 206) {
      require(bytes.size > 0 && bytes.offset < size && bytes.size <= size - bytes.offset, "a range lies in the file");
    } else {
      require(bytes.status == 304 || bytes.status == 412 || bytes.status == 416, "a selection has a known status");
    }
    require(headers.contains("range") || (bytes.status != 206 && bytes.status != 416), "only a Range selects a range");
  }
}

/// The whole input is tried as each kind of text, and its `name:value` lines as headers.
const Target target("fields", [](std::string_view input) {
  for (const auto check : {check_path, check_query, check_accept, check_cookie, check_date}) check(input);
  HttpHeaders headers;
  for (std::string_view line : split(input, '\n')) {
    const std::string_view name = take_until(line, ':');
    if (is_token(name) && std::none_of(line.begin(), line.end(), is_control)) headers.add(name, line);
  }
  check_headers(headers.view());
});

}  // namespace
}  // namespace fuzz::fields
