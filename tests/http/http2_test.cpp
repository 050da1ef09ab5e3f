#include "multiplexed.hpp"

#include <doctest/doctest.h>
#include <nghttp2/nghttp2.h>

#include <random>

using namespace http_test;
using namespace std::chrono_literals;
using support::eventually;

TEST_CASE("HTTP/2 is recognised however its opening is split, and a POST is not mistaken for it") {
  Multiplexed app;
  const int id = app.client.queue("GET", "/hello");
  for (const char byte : app.client.take_frames()) {
    app.wire.send({&byte, 1});
    app.web.catch_up();
  }
  CHECK(app.client.read_response(id).body == "Hello");
  support::Client plain(app.web.server.port());
  plain.send("P");
  app.web.catch_up();
  plain.send("OST /echo HTTP/1.1\r\nHost: a\r\nContent-Length: 2\r\n\r\nhi");
  CHECK(plain.read_response().body == "hi");
}

TEST_CASE("a handler sees the headers that HTTP/1.1 would have given, and may set any") {
  Multiplexed app;
  CHECK(app.get("/headers", {"Cookie: a=1", "X-Padded: x ", "Cookie: b=2", "Host: shop.example:8"}).body ==
        "x-padded:x\r\nhost:shop.example:8\r\ncookie:a=1; b=2\r\n");
  const support::Response awkward = app.get("/awkward");
  CHECK(awkward.finished);
  CHECK(awkward.header("x-mixed") == "a");
  CHECK_FALSE(awkward.has_header("keep-alive"));
}

TEST_CASE("a bad or oversized head is refused on its own stream") {
  Multiplexed app({.max_target = 100, .max_head = 1000});
  CHECK(app.get("/hello?" + std::string(93, 'a')).status == 200);
  CHECK(app.get("/hello?" + std::string(94, 'a')).status == 414);
  CHECK(app.get("/hello?" + std::string(5000, 'a')).status == 414);
  CHECK(app.get("/hello", {"X-Big: " + std::string(1000, 'a')}).status == 431);
  CHECK(app.get("/hello", support::HeaderLines(200, "X-Small: a")).status == 431);
  CHECK(app.get("/%zz").status == 400);
  CHECK(app.get("/hello", {"Host: a:b"}).status == 400);
  CHECK(app.get("/hello", {"Expect: miracles"}).status == 417);
  CHECK(app.get("/hello", {"X-Split: a\r\nb: c"}).status == 400);
  CHECK(app.get("/hello", {"x spaced: a"}).status == 400);
  CHECK(app.client.setting(NGHTTP2_SETTINGS_MAX_HEADER_LIST_SIZE) == 1000);
  CHECK(app.get("/hello").body == "Hello");
}

TEST_CASE("a small head that unpacks to a huge one ends its connection") {
  Multiplexed app;
  CHECK(app.get("/hello", support::HeaderLines(2000, "X-Repeated: " + std::string(2000, 'a'))).status == 0);
  CHECK(app.web.get("/hello").status == 200);
}

TEST_CASE("a stream's window is its demand, and a stalled stream does not hold up its neighbours") {
  Multiplexed app({}, 20'000);
  const int stalled = app.client.queue("GET", "/flood", wants_events);
  while (app.client.stream(stalled).body.size() < 20'000) REQUIRE(app.client.receive());
  app.catch_up();
  CHECK(app.produced <= 21);
  CHECK((app.get("/size/1000000").body == support::numbered_text(1'000'000)));
  CHECK(app.produced <= 21);

  std::string expected;
  for (int i = 1; i <= 300; ++i) expected += "data: " + std::to_string(i).append(1000, ' ') + "\n\n";
  std::string received;
  while (received.size() < expected.size()) received += app.client.read_some(stalled);
  CHECK(received.starts_with(expected));
}

TEST_CASE("streams that run flat out all get their share, and leave room for a request") {
  Multiplexed app({}, 100'000'000);
  std::vector<int> ids(5);
  for (int& id : ids) id = app.client.queue("GET", "/flood", wants_events);
  for (const int id : ids) {
    while (app.client.stream(id).body.size() < 500'000) REQUIRE(app.client.receive());
  }
  CHECK(app.get("/hello").body == "Hello");
}

TEST_CASE("an upload that nobody reads is held to its window, and does not hold up another") {
  Multiplexed app({}, 4'000'000);
  const std::string body = support::numbered_text(1'000'000);
  const int unread = app.client.queue("POST", "/wait", {}, body);
  CHECK((app.client.read_response(app.client.queue("POST", "/echo", {}, body)).body == body));
  CHECK(app.client.stream(unread).unsent.size() == body.size() - 65535);
  app.source.next(1);
  CHECK(app.client.read_response(unread).finished);
  CHECK(app.client.await_close(unread) == NGHTTP2_NO_ERROR);
}

TEST_CASE("a body that goes on after its answer is stopped with a reset that is no error") {
  Multiplexed app;
  const int id = app.client.queue("POST", "/nowhere", {"Content-Length: 2"}, "a");
  CHECK(app.client.read_response(id).status == 404);
  CHECK(app.client.await_close(id) == NGHTTP2_NO_ERROR);
}

TEST_CASE("a client that expects 100 Continue gets it once the body is wanted") {
  Multiplexed app;
  const int id = app.client.queue("POST", "/echo", {"Expect: 100-continue", "Content-Length: 2"});
  CHECK(app.client.read_head(id).status == 100);
  app.client.queue_body(id, "hi");
  CHECK(app.client.read_response(id).body == "hi");
}

TEST_CASE("a reset cancels that stream's subscription, and no other") {
  Multiplexed app;
  const int first = app.client.queue("GET", "/flood", wants_events);
  const int second = app.client.queue("GET", "/flood", wants_events);
  const int waiting = app.client.queue("GET", "/wait");
  app.catch_up();
  app.client.cancel(first);
  app.client.cancel(waiting);
  app.catch_up();
  CHECK(app.cancelled == 1);
  CHECK(app.source.cancellations() == 1);
  CHECK_FALSE(app.client.stream(second).closed);
}

TEST_CASE("streams past the limit are refused, and can be sent again") {
  Multiplexed app({.max_streams = 2});
  const int first = app.client.queue("GET", "/wait");
  app.client.queue("GET", "/wait");
  CHECK(app.client.await_close(app.client.queue("GET", "/wait")) == NGHTTP2_REFUSED_STREAM);
  CHECK(app.client.setting(NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS) == 2);
  app.client.cancel(first);
  CHECK(app.get("/hello").status == 200);
}

TEST_CASE("streams that are opened and reset cannot pile up running handlers") {
  Multiplexed app({.max_streams = 4, .abandoned_timeout = 1h});
  const auto open_and_reset = [&](bool in_one_read) {
    const int id = app.client.queue("POST", "/wait");
    const std::string head = app.client.take_frames();
    app.client.cancel(id);
    const std::string reset = app.client.take_frames();
    app.wire.send(in_one_read ? head + reset : head);
    app.web.catch_up();
    if (!in_one_read) app.wire.send(reset);
  };
  for (int round = 0; round < 20; ++round) open_and_reset(true);
  CHECK(app.source.subscribers() == 0);
  for (int round = 0; round < 20; ++round) open_and_reset(false);
  CHECK(app.source.subscribers() == 4);
  app.source.next(1);
  CHECK(eventually([&] { return app.get("/hello").status == 200; }));
}

TEST_CASE("a stream whose window stays shut is reset, and its connection serves on") {
  Multiplexed app({.write_timeout = 50ms}, 1000);
  CHECK(app.client.await_close(app.client.queue("GET", "/flood", wants_events)) == NGHTTP2_INTERNAL_ERROR);
  CHECK(app.client.await_close(app.client.queue("GET", "/size/2000")) == NGHTTP2_INTERNAL_ERROR);
  CHECK(app.get("/hello").status == 200);
  CHECK(app.cancelled == 1);
}

TEST_CASE("a client that opens its windows wide and reads nothing is paused, and then cut off") {
  Multiplexed app({.write_timeout = 100ms}, 2'000'000'000);
  app.client.queue("GET", "/flood", wants_events);
  app.client.flush();
  CHECK(eventually([&] { return app.cancelled == 1; }));
  // The kernel's buffers hold some megabytes.
  CHECK(app.produced < 15'000);
}

TEST_CASE("a connection with no streams is closed with GOAWAY, but one with a quiet stream is not") {
  Multiplexed app({.idle_timeout = 30ms});
  const int id = app.client.queue("GET", "/wait");
  app.client.flush();
  std::this_thread::sleep_for(100ms);
  REQUIRE(eventually([&] { return app.source.requested() > 0; }));
  app.source.next(7);
  CHECK(app.client.read_response(id).body == "7");
  app.await_end();
  REQUIRE(app.client.goaway);
  CHECK(app.client.goaway->last_stream == id);
  CHECK(app.client.goaway->error == NGHTTP2_NO_ERROR);
}

TEST_CASE("an opening or a head that stops arriving ends the connection") {
  for (const bool in_the_opening : {true, false}) {
    Multiplexed app({.head_timeout = 50ms, .idle_timeout = 1h});
    const int id = app.client.queue("GET", "/hello");
    const std::string frames = app.client.take_frames();
    app.wire.send(frames.substr(0, in_the_opening ? 20 : frames.size() - 2));
    std::string answer;
    while (app.wire.receive(answer)) {
    }
    CHECK(!answer.contains("Hello"));
    CHECK(app.client.stream(id).heads.empty());
  }
}

TEST_CASE("stopping sends GOAWAY, resets event streams, and lets other streams finish") {
  Multiplexed app({.shutdown_timeout = 1h});
  const int events = app.client.queue("GET", "/flood", wants_events);
  const int waiting = app.client.queue("GET", "/wait");
  app.client.read_head(events);
  REQUIRE(eventually([&] { return app.source.requested() > 0; }));
  std::thread stopper([&] { app.web.server.stop(); });
  CHECK(app.client.await_close(events) == NGHTTP2_INTERNAL_ERROR);
  CHECK(app.client.goaway.value_or(support::Http2Client::Goaway{}).last_stream == waiting);
  app.source.next(7);
  CHECK(app.client.read_response(waiting).body == "7");
  app.await_end();
  app.wire.close();
  stopper.join();
}

TEST_CASE("a broken frame ends the connection with GOAWAY, and cancels its streams") {
  Multiplexed app;
  app.client.read_head(app.client.queue("GET", "/flood", wants_events));
  app.wire.send(std::string(9, '\0'));
  app.await_end();
  CHECK(app.client.goaway.value_or(support::Http2Client::Goaway{}).error == NGHTTP2_PROTOCOL_ERROR);
  CHECK(eventually([&] { return app.cancelled == 1; }));
}

TEST_CASE("streams that are opened, read and reset at random each get their own bytes") {
  for (const std::uint32_t window : {700U, 65535U, 4'000'000U}) {
    Multiplexed app({}, window);
    std::mt19937 random(window);
    struct Call {
      int id;
      std::string expected;
    };
    std::vector<Call> calls;
    for (int step = 0; step < 600 || !calls.empty(); ++step) {
      if (step < 600 && (calls.empty() || (random() % 3 == 0 && calls.size() < 30))) {
        const std::string text = support::numbered_text(1 + random() % (random() % 8 == 0 ? 150'000 : 3000));
        calls.push_back({random() % 2 == 0 ? app.client.queue("POST", "/echo", {}, text)
                                           : app.client.queue("GET", "/size/" + std::to_string(text.size())),
                         text});
        continue;
      }
      const auto call = calls.begin() + static_cast<long>(random() % calls.size());
      const bool cancels = step < 600 && random() % 10 == 0;
      const std::string bytes = cancels ? "" : app.client.read_some(call->id);
      REQUIRE(call->expected.starts_with(bytes));
      call->expected.erase(0, bytes.size());
      if (!bytes.empty()) continue;
      if (cancels) app.client.cancel(call->id);
      REQUIRE((cancels || (call->expected.empty() && app.client.stream(call->id).finished)));
      calls.erase(call);
    }
  }
}
