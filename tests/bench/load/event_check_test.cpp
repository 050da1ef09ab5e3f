#include "event_check.hpp"

#include <doctest/doctest.h>

#include <stdexcept>

TEST_CASE("events are counted across any split, past ids and comments") {
  const std::string_view stream = "id: 1-f-0\n\nid: 1-f-1\ndata: a\n\n: x\n\nid: 1-f-2\ndata: b\n\nid: 9\ndata: a\n\n";
  for (std::size_t split = 0; split <= stream.size(); ++split) {
    bench::EventCheck check("data: a\n\ndata: b\n\n");
    check.feed(stream.substr(0, split));
    check.feed(stream.substr(split));
    CHECK(check.events() == 3);
  }
}

TEST_CASE("a skipped, repeated, named or unnumbered event is refused") {
  for (const char* wrong : {"id: 3\ndata: a\n\n", "id: 1\ndata: b\n\n", "event: reset\n", "data: b\n\n"}) {
    bench::EventCheck check("data: a\n\ndata: b\n\n");
    check.feed("id: 1\ndata: a\n\n");
    CHECK_THROWS_AS(check.feed(wrong), std::runtime_error);
  }
}
