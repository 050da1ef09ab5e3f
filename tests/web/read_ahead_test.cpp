#include <doctest/doctest.h>
#include <sluice/web.hpp>
#include <support/test_server.hpp>

#include <atomic>

using namespace sluice;

namespace {

using TextStep = Flux<std::string> (*)(Flux<std::string>);

/// Streams `count` lines through `step`, and gives the most that the response had asked for and not yet been given.
Demand most_outstanding(int count, std::size_t line_size, TextStep step) {
  const auto line = [line_size](int i) { return std::to_string(i).append(line_size, '.') + '\n'; };
  std::atomic<Demand> outstanding = 0;
  std::atomic<Demand> most = 0;
  const support::TestServer web(route().GET("/", [&] {
    return ServerResponse::ok()
        .content_type(media::text)
        .body(flux::defer([&] {
                return step(flux::range(0, count).map(line));
              }).do_on_request([&](Demand more) {
                  most = std::max<Demand>(most, outstanding += more);
                }).do_on_next([&](const std::string&) { --outstanding; }));
  }));
  std::string expected;
  for (int i = 0; i < count; ++i) expected += line(i);
  const bool arrived_whole = web.get("/").body == expected;
  CHECK(arrived_whole);
  return most;
}

}  // namespace

TEST_CASE("a response asks its own loop for one element at a time") {
  CHECK(most_outstanding(2000, 1, [](Flux<std::string> lines) { return lines; }) == 1);
}

TEST_CASE("a response asks another thread for many small elements at once, but for few large ones") {
  const TextStep hops[] = {[](Flux<std::string> lines) { return lines.subscribe_on(bounded_elastic()); },
                           [](Flux<std::string> lines) { return lines.publish_on(parallel()); }};
  for (const TextStep hop : hops) {
    CHECK(most_outstanding(2000, 1, hop) == 256);
    CHECK(most_outstanding(40, 60'000, hop) == 4);
    CHECK(most_outstanding(8, 300'000, hop) == 1);
  }
}

TEST_CASE("reading ahead makes no more elements than take allows") {
  std::atomic<int> made = 0;
  const support::TestServer web(route().GET(
      "/", [&] { return flux::range(0, 10'000).do_on_next([&](int) { ++made; }).subscribe_on(parallel()).take(700); }));
  CHECK(web.get("/").body.ends_with(",699]"));
  CHECK(made == 700);
}
