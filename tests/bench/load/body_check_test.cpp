#include "body_check.hpp"

#include <doctest/doctest.h>

#include <stdexcept>
#include <string_view>

namespace {

constexpr std::string_view two_events = "data: 1\n\ndata: 2\n\n";

bool accepts_in_pieces(std::string_view body, std::size_t piece_size, bool event_stream) {
  bench::BodyCheck check(two_events, event_stream);
  try {
    for (std::size_t at = 0; at < body.size(); at += piece_size) check.feed(body.substr(at, piece_size));
    check.finish();
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

bool accepts(std::string_view body, bool event_stream = true) {
  const bool whole = accepts_in_pieces(body, body.size(), event_stream);
  for (std::size_t size = 1; size < body.size(); ++size) CHECK(accepts_in_pieces(body, size, event_stream) == whole);
  return whole;
}

}  // namespace

TEST_CASE("the expected body passes however it is split") { CHECK(accepts(two_events)); }

TEST_CASE("changed, missing, repeated and extra events are refused") {
  CHECK_FALSE(accepts("data: 1\n\ndata: 3\n\n"));
  CHECK_FALSE(accepts("data: 1\n\n"));
  CHECK_FALSE(accepts("data: 1\n\ndata: 1\n\ndata: 2\n\n"));
  CHECK_FALSE(accepts("data: 1\n\ndata: 2\n\ndata: 3\n\n"));
}

TEST_CASE("whole comment frames pass between the events of an event stream, and nowhere else") {
  CHECK(accepts(":\n\ndata: 1\n\n: two\n: lines\n\ndata: 2\n\n:\n\n"));
  CHECK_FALSE(accepts("data: :\n\n1\n\ndata: 2\n\n"));
  CHECK_FALSE(accepts(":\ndata: 0\n\ndata: 1\n\ndata: 2\n\n"));
  CHECK_FALSE(accepts("data: 1\n\ndata: 2\n\n: cut short"));
  CHECK_FALSE(accepts(":\n\ndata: 1\n\ndata: 2\n\n", false));
}

TEST_CASE("each body is checked from its start") {
  bench::BodyCheck check(two_events, true);
  check.feed(two_events);
  check.finish();
  CHECK_THROWS_WITH(check.finish(), "at byte 0 of a body, expected `data: 1\n\ndata: 2\n\n` but found the end");
}
