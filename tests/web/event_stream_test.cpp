#include <doctest/doctest.h>
#include <sluice/test.hpp>
#include <sluice/web.hpp>
#include <support/captured_log.hpp>
#include <support/test_server.hpp>

#include <atomic>

using namespace sluice;
using namespace std::chrono_literals;
using support::Client;
using support::eventually;
using support::Response;
using support::TestServer;

namespace {

struct Measurement {
  int value;
  std::string unit;
};

const support::HeaderLines as_event_source{"Accept: text/event-stream"};

template <class T>
RouterFunction streaming(Flux<T> elements) {
  return route().GET("/", [elements] { return elements; }).POST("/", [elements] { return elements; });
}

Flux<int> failing_after(int count, const Error& error) {
  return flux::range(1, count + 1).flat_map([=](int i) {
    return i <= count ? mono::just(i) : mono::error<int>(error);
  });
}

}  // namespace

TEST_CASE("a Flux with no type is an array, NDJSON or an event stream, by Accept") {
  const TestServer web(streaming(flux::just("a\"", "b")));
  CHECK(web.get("/").body == R"(["a\"","b"])");
  CHECK(web.get("/").header("vary") == "Accept");
  CHECK(web.get("/", {"Accept: text/html", "Accept: application/x-ndjson"}).body == "\"a\\\"\"\n\"b\"\n");
  CHECK(web.get("/", as_event_source).body.starts_with("data: a\"\n\ndata: b\n\n"));
  CHECK(web.get("/", {"Accept: text/html"}).status == 406);
}

TEST_CASE("the head of an event stream comes before any event, and each event as it happens") {
  const test::TestPublisher<Measurement> source;
  const TestServer web(streaming(source.flux()));
  Client client = web.send("GET", "/", {"Accept: text/event-stream", "Accept-Encoding: gzip"});
  const Response head = client.read_head();
  CHECK(head.header("content-type") == "text/event-stream");
  CHECK(head.header("cache-control") == "no-cache");
  CHECK(head.header("x-accel-buffering") == "no");
  CHECK_FALSE(head.has_header("content-encoding"));
  for (int value = 1; value <= 3; ++value) {
    REQUIRE(eventually([&] { return source.requested() > 0; }));
    source.next(Measurement{value, "a\nb"});
    CHECK(client.read_event() == R"(data: {"value":)" + std::to_string(value) + R"(,"unit":"a\nb"})");
  }
}

TEST_CASE("an event's fields are sent, and its text is split on every kind of line end") {
  using Event = ServerSentEvent<std::string>;
  const TestServer web(streaming(
      flux::just(Event{"a\r\nb\rc\n\n d\n", "7", "note", 2s, "x\ny"}, Event{.data = ""}, Event{.event = "bell"})));
  Client client = web.send("GET", "/");
  CHECK(client.read_head().header("content-type") == "text/event-stream");
  CHECK(client.read_event() ==
        ": x\n: y\nid: 7\nevent: note\nretry: 2000\ndata: a\ndata: b\ndata: c\ndata: \ndata:  d\ndata: ");
  CHECK(client.read_event() == "data: ");
  CHECK(client.read_event() == "event: bell\ndata: ");
}

TEST_CASE("a line break in an event's id or name is an error, and forges nothing") {
  const support::CapturedLog log;
  using Event = ServerSentEvent<int>;
  for (const Event& bad : {Event{.id = "1\ndata: forged"}, Event{.event = "a\rdata: forged"}}) {
    CHECK(TestServer(streaming(flux::just(bad))).get("/").status == 500);
    const Response later = TestServer(streaming(flux::just(Event{1}, bad))).get("/");
    CHECK(later.body.starts_with("data: 1\n\nevent: failure\n"));
    CHECK_FALSE(later.body_has("forged"));
  }
}

TEST_CASE("a stream that fails before its first element gets the error's status") {
  const ResponseStatusException error(403, "not yours");
  const TestServer at_once(streaming(failing_after(0, error)));
  for (const char* accept : {"Accept: application/json", "Accept: application/x-ndjson", "Accept: text/event-stream"}) {
    const Response response = at_once.get("/", {accept});
    CHECK(response.status == 403);
    CHECK(response.header("content-type") == media::problem_json);
  }
  const TestServer later(
      streaming(flux::just(1).delay_elements(5ms).flat_map([=](int) { return mono::error<int>(error); })));
  CHECK(later.get("/").status == 403);
  CHECK(later.get("/", {"Accept: application/x-ndjson"}).status == 403);
}

TEST_CASE("a JSON or NDJSON stream that fails later is aborted, and the cause is logged") {
  const support::CapturedLog log;
  const TestServer web(streaming(failing_after(2, Error("disk on fire"))));
  for (const auto& [accept, body] : {std::pair("Accept: */*", "[1,2"), {"Accept: application/x-ndjson", "1\n2\n"}}) {
    const Response response = web.get("/", {accept});
    CHECK(response.status == 200);
    CHECK(response.body == body);
    CHECK_FALSE(response.finished);
  }
  CHECK(log.contains("disk on fire"));
}

TEST_CASE("an event stream that fails later sends a failure event, hides the cause and is aborted") {
  const support::CapturedLog log;
  const test::TestPublisher<int> source;
  const TestServer web(streaming(source.flux()));
  Client client = web.send("GET", "/", as_event_source);
  CHECK(client.read_head().status == 200);
  source.error(Error("secret"));
  const std::string failure = client.read_event().value_or("");
  CHECK(
      failure.starts_with("event: failure\ndata: {\"type\":\"about:blank\",\"title\":\"Internal Server "
                          "Error\",\"status\":500,\"request_id\""));
  CHECK(client.read_rest().empty());
  CHECK_FALSE(client.finished());
  CHECK(log.contains("secret"));
  CHECK(TestServer(streaming(failing_after(1, ResponseStatusException(409, "full"))))
            .get("/", as_event_source)
            .body_has(R"("status":409,"detail":"full")"));
}

TEST_CASE("an event stream that is refused for overload or rate is told to retry, with a 200") {
  const support::CapturedLog log;
  const TestServer web(route()
                           .GET("/rate", []() -> int { throw ResponseStatusException(429).header("Retry-After", "7"); })
                           .GET("/load", [] { return flux::error<int>(RejectedError("the queue is full")); }));
  const Response response = web.get("/rate", as_event_source);
  CHECK(response.status == 200);
  CHECK(response.header("content-type") == "text/event-stream");
  CHECK(response.body == "retry: 7000\n\n");
  CHECK(web.get("/load", as_event_source).body.starts_with("retry: "));
  CHECK(web.get("/rate").status == 429);
  CHECK(web.get("/load").status == 503);
}

TEST_CASE("a quiet event stream gets comments, and outlives the idle and other time-outs") {
  const TestServer web(streaming(flux::never<int>()),
                       {.body_timeout = 10ms, .idle_timeout = 10ms, .write_timeout = 10ms, .heartbeat = 20ms});
  Client client = web.send("GET", "/", as_event_source);
  client.read_head();
  for (int beat = 0; beat < 4; ++beat) CHECK(client.read_event() == ": keep-alive");
}

TEST_CASE("a finite event stream marks its end, and a reconnect with that mark gets 204 and starts nothing") {
  std::atomic<int> started = 0;
  const Flux<int> one = flux::defer([&] { return ++started, flux::just(1); });
  const TestServer web(streaming(one).GET("/again", [=] { return ServerResponse::ok().without_end_mark().body(one); }));
  const Response first = web.get("/", as_event_source);
  CHECK(first.body == "data: 1\n\nid: sluice-end\n\n");
  CHECK(first.finished);
  const support::HeaderLines reconnect{"Accept: text/event-stream", "Last-Event-ID: sluice-end"};
  CHECK(web.get("/", reconnect).status == 204);
  CHECK(started == 1);
  CHECK(web.get("/again", reconnect).body == "data: 1\n\n");
  CHECK(web.post("/", "", reconnect).body == "data: 1\n\n");
}

TEST_CASE("HEAD never starts a stream") {
  const test::TestPublisher<int> source;
  const TestServer web(streaming(source.flux()));
  const Response response = web.request("HEAD", "/", as_event_source);
  CHECK(response.header("content-type") == "text/event-stream");
  CHECK_FALSE(response.has_header("content-length"));
  CHECK(source.subscriptions() == 0);
}

TEST_CASE("a stream survives a filter that delays its response, and is cancelled by one that replaces it") {
  const test::TestPublisher<int> source;
  const auto delay = [](const ServerRequest& request, const HandlerFunction& next) {
    return next(request).delay_element(5ms);
  };
  const auto replace = [](const ServerRequest& request, const HandlerFunction& next) {
    return next(request).map([](const ServerResponse&) { return ServerResponse::status(403); });
  };
  const TestServer web(route()
                           .nest("/three", streaming(flux::range(1, 3)).filter(delay))
                           .nest("/none", streaming(flux::empty<int>()).filter(delay))
                           .nest("/replaced", streaming(source.flux()).filter(replace)));
  CHECK(web.get("/three").body == "[1,2,3]");
  CHECK(web.get("/none").body == "[]");
  CHECK(web.get("/replaced", as_event_source).status == 403);
  CHECK(eventually([&] { return source.cancellations() == 1; }));
}
