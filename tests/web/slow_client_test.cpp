#include <doctest/doctest.h>
#include <sluice/test.hpp>
#include <sluice/web.hpp>
#include <support/test_server.hpp>

#include <atomic>

using namespace sluice;
using namespace std::chrono_literals;
using support::Client;
using support::eventually;
using support::TestServer;

namespace {

struct Firehose {
  static constexpr int event_size = 8000;

  explicit Firehose(const Limits& limits = {})
      : web(route()
                .GET("/hello", [] { return "Hello"; })
                .GET("/", [this] { return events(); })
                .GET("/hop", [this] { return events().subscribe_on(bounded_elastic()); }),
            limits) {}

  Flux<std::string> events() {
    return flux::range(1, 2'000'000'000)
        .map([this](int i) { return ++produced, std::to_string(i).append(event_size, ' '); })
        .do_on_cancel([this] { ++cancelled; });
  }

  Client open(const char* path = "/") const {
    Client client = web.send("GET", path, {"Accept: text/event-stream"});
    client.read_head();
    return client;
  }

  /// Whether the source produced nothing over many turns of the loop.
  bool is_paused() const {
    const int before = produced;
    for (int round = 0; round < 10; ++round) web.catch_up();
    return produced == before;
  }

  std::atomic<int> produced = 0;
  std::atomic<int> cancelled = 0;
  TestServer web;
};

/// Handlers that wait for the test, with no heartbeat or time-out that could stand in for noticing a departure.
struct Waiting {
  explicit Waiting(Duration abandoned_timeout = 1h)
      : web(route()
                .GET("/stream", [this] { return source.flux(); })
                .POST("/stream", [this] { return source.flux(); })
                .GET("/value", [this] { return source.mono(); })
                .POST("/value", [this] { return source.mono().do_on_next([this](int) { finished = true; }); }),
            {.idle_timeout = 1h, .write_timeout = 1h, .heartbeat = 1h, .abandoned_timeout = abandoned_timeout}) {}

  Client start(const char* method, const char* path, const char* accept = "Accept: */*") const {
    Client client = web.send(method, path, {accept});
    REQUIRE(eventually([this] { return source.requested() > 0; }));
    return client;
  }

  test::TestPublisher<int> source;
  std::atomic<bool> finished = false;
  TestServer web;
};

}  // namespace

TEST_CASE("a client that stops reading pauses the source, and loses nothing when it reads on") {
  for (const char* path : {"/", "/hop"}) {
    const Firehose hose;
    Client client = hose.open(path);
    REQUIRE(eventually([&] { return hose.produced > 20 && hose.is_paused(); }));
    const int at_pause = hose.produced;
    // The kernel's buffers hold some megabytes.
    CHECK(at_pause < 64'000'000 / Firehose::event_size);
    int next = 1;
    while (next < at_pause + 200 && std::stoi(client.read_event().value_or("data: 0").substr(6)) == next) ++next;
    CHECK(next == at_pause + 200);
    client.close();
    CHECK(eventually([&] { return hose.cancelled == 1; }));
  }
}

TEST_CASE("a client that reads flat out does not stall other requests on its loop") {
  const Firehose hose;
  Client client = hose.open();
  std::atomic<bool> enough = false;
  std::thread reader([&] {
    while (!enough && !client.read_some().empty()) {
    }
  });
  const int before = hose.produced;
  int answered = 0;
  CHECK(eventually([&] {
    return (answered += hose.web.get("/hello").status == 200 ? 1 : 0) >= 10 && hose.produced > before + 2000;
  }));
  enough = true;
  reader.join();
  CHECK(hose.cancelled == 0);
}

TEST_CASE("a client that takes nothing is cut off, and its source cancelled") {
  const Firehose hose({.write_timeout = 50ms});
  Client client = hose.open();
  CHECK(eventually([&] { return hose.cancelled == 1; }));
  client.read_rest();
  CHECK_FALSE(client.finished());
}

TEST_CASE("a client that reads slowly is making progress, and is not cut off") {
  // A stalled machine looks like a stalled client, so this may need another try.
  CHECK(eventually([] {
    const Firehose hose({.write_timeout = 300ms});
    Client client = hose.open();
    for (int pause = 0; pause < 30; ++pause) {
      for (int event = 0; event < 5; ++event) client.read_event();
      std::this_thread::sleep_for(20ms);
    }
    return hose.cancelled == 0;
  }));
}

TEST_CASE("a client that leaves cancels a stream or a GET handler, with no write to find it out") {
  struct Case {
    const char* method;
    const char* path;
    const char* accept;
  };
  for (const Case& entry : {Case{"GET", "/stream", "Accept: text/event-stream"},
                            {"POST", "/stream", "Accept: text/event-stream"},
                            {"GET", "/stream", "Accept: application/json"},
                            {"GET", "/value", "Accept: */*"},
                            {"HEAD", "/value", "Accept: */*"}}) {
    for (const auto leave : {&Client::close, &Client::reset}) {
      INFO(entry.method, ' ', entry.path, ' ', entry.accept);
      const Waiting waiting;
      Client client = waiting.start(entry.method, entry.path, entry.accept);
      if (std::string_view(entry.accept).ends_with("stream")) client.read_head();
      (client.*leave)();
      CHECK(eventually([&] { return waiting.source.cancellations() == 1; }));
    }
  }
}

TEST_CASE("a POST handler whose client leaves may finish its writes") {
  for (const auto leave : {&Client::close, &Client::reset}) {
    const Waiting waiting;
    Client client = waiting.start("POST", "/value");
    (client.*leave)();
    waiting.web.catch_up();
    CHECK(waiting.source.cancellations() == 0);
    waiting.source.next(1);
    CHECK(eventually([&] { return waiting.finished.load(); }));
  }
}

TEST_CASE("a POST handler whose client leaves is cancelled when its time is up") {
  const Waiting waiting(20ms);
  waiting.start("POST", "/value").close();
  CHECK(eventually([&] { return waiting.source.cancellations() == 1; }));
}
