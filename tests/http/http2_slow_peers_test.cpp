// HTTP/2 where the client, the link or a handler is slower than the other side.
#include "multiplexed.hpp"

#include <doctest/doctest.h>
#include <nghttp2/nghttp2.h>
#include <sluice/http/detail/connection_timer.hpp>

using namespace http_test;
using namespace std::chrono_literals;
using support::eventually;

namespace {

constexpr std::uint32_t wide_window = 100'000'000;
constexpr int small_receive_buffer = 8192;
constexpr Duration past_lingering = http::time_to_read_last_response + 300ms;

}  // namespace

TEST_CASE("a large body takes turns with later responses") {
  Multiplexed app({}, wide_window);
  const int large = app.client.queue("GET", "/size/5000000");
  const int events = app.client.queue("GET", "/flood", wants_events);
  CHECK(app.get("/hello").body == "Hello");
  while (app.client.stream(events).body.size() < 100'000) REQUIRE(app.client.receive());
  CHECK(app.client.stream(large).body.size() < 2'500'000);
  CHECK((app.client.read_response(large).body == support::numbered_text(5'000'000)));
}

TEST_CASE("a stream that waits its turn for the connection's window is not timed out") {
  // A stalled machine looks like a stalled client, so this may need another try.
  CHECK(eventually([] {
    Multiplexed app({.write_timeout = 200ms}, wide_window, 0, 65535);
    int last = 0;
    for (int opened = 0; opened < 30; ++opened) last = app.client.queue("GET", "/size/100000");
    while (!app.client.stream(last).closed && app.client.receive()) std::this_thread::sleep_for(10ms);
    return app.client.stream(last).finished;
  }));
}

TEST_CASE("a client that is slow to take a finished response gets it all, though its connection is ending") {
  Multiplexed stopping({.shutdown_timeout = 1h}, wide_window, small_receive_buffer);
  Multiplexed idle({.idle_timeout = 200ms}, wide_window, small_receive_buffer);
  const std::string expected = support::numbered_text(200'000);
  const int id = stopping.client.queue("GET", "/size/200000");
  REQUIRE(stopping.client.read_head(id).status == 200);
  // The idle one's time may have run out already, on a stalled machine.
  const bool was_asked_in_time = idle.client.read_head(idle.client.queue("GET", "/size/200000")).status == 200;
  std::thread stopper([&] { stopping.web.server.stop(); });
  std::this_thread::sleep_for(past_lingering + 200ms);
  for (Multiplexed* app : {&stopping, &idle}) {
    if (app == &idle && !was_asked_in_time) continue;
    // Any frame to a closed socket has the kernel drop what it still holds.
    app->client.queue("GET", "/hello");
    app->await_end();
    CHECK((app->client.stream(id).body == expected));
    app->wire.close();
  }
  stopper.join();
}

TEST_CASE("a request that GOAWAY will disown is not served while that waits to be sent") {
  Multiplexed app({.abandoned_timeout = 1h, .shutdown_timeout = 1h}, wide_window, small_receive_buffer);
  app.client.read_head(app.client.queue("GET", "/flood", wants_events));
  const int waiting = app.client.queue("GET", "/wait");
  app.client.flush();
  REQUIRE(eventually([&] {
    const int before = app.produced;
    app.web.catch_up();
    return app.produced == before;
  }));
  std::thread stopper([&] { app.web.server.stop(); });
  CHECK(eventually([&] { return app.cancelled == 1; }));
  const int late = app.client.queue("POST", "/wait");
  CHECK(app.client.await_close(late) == NGHTTP2_REFUSED_STREAM);
  CHECK(app.source.subscribers() == 1);
  app.source.next(7);
  CHECK(app.client.read_response(waiting).body == "7");
  app.wire.close();
  stopper.join();
}

TEST_CASE("an upload that was answered with a success may take its time to finish") {
  Multiplexed app({.body_timeout = 1h});
  const int id = app.client.queue("POST", "/ignore", {"Content-Length: 200001"}, "a");
  CHECK(app.client.read_response(id).body == "Thanks");
  std::this_thread::sleep_for(past_lingering);
  app.catch_up();
  app.client.queue_body(id, std::string(200'000, 'a'));
  app.client.flush();
  CHECK(app.client.stream(id).body_left == 0);

  Multiplexed impatient({.body_timeout = 20ms});
  CHECK(impatient.client.await_close(impatient.client.queue("POST", "/ignore", {"Content-Length: 2"}, "a")) ==
        NGHTTP2_NO_ERROR);
}

TEST_CASE("a slow reader gets a body in pieces of at most 64 KiB, however much has arrived") {
  const auto routes = route().POST("/", [](const ServerRequest& request) {
    return request.body_to_flux<DataBuffer>()
        .delay_elements(2ms)
        .map([](const DataBuffer& piece) { return piece.bytes.size() <= 65536 ? piece : DataBuffer{}; })
        .reduce(DataBuffer{}, [](DataBuffer all, const DataBuffer& piece) { return all.bytes += piece.bytes, all; });
  });
  const std::string body = support::numbered_text(1'000'000);
  for (const support::Protocol protocol : {support::Protocol{.http2 = true}, support::Protocol{.tls = true}}) {
    CHECK((support::TestServer(routes, {}, 1, protocol).post("/", body).body == body));
  }
}
