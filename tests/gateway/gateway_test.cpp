#include <doctest/doctest.h>

#include <client/scripted/scripted_server.hpp>
#include <gateway/routes.hpp>
#include <support/browser.hpp>
#include <support/captured_log.hpp>
#include <support/reserved_port.hpp>
#include <support/test_server.hpp>

#include <csignal>

using namespace sluice;
using namespace std::chrono_literals;
using scripted::chunk;
using scripted::Peer;
using scripted::response;
using scripted::stream_head;

namespace {

constexpr std::string_view order = R"({"id":7,"customerId":42})";
constexpr std::string_view customer = R"({"id":42,"name":"Ada"})";
constexpr std::string_view student_event = R"(data: {"id":1,"name":"name1","city":"city1"})";

struct Gateway {
  explicit Gateway(Duration timeout = 1min) : web(gateway::routes({upstream.url(), timeout})) {}

  /// The answer to `/orders/7` if the upstream gives these in turn. `asked` gets the requests for them.
  support::Response order_after(const std::vector<std::pair<int, std::string_view>>& answers) {
    asked.clear();
    support::Client browser = web.send("GET", "/orders/7");
    for (const auto& [status, body] : answers)
      asked += upstream.accept().answer(response(status, body, "Connection: close\r\n")).line + ',';
    support::Response answer = browser.read_response();
    CHECK_FALSE(upstream.has_caller());
    return answer;
  }

  /// The upstream's end of a browser's stream, once one student has gone through.
  Peer open_relay(support::Client& browser) const {
    browser.send_request("GET", "/students");
    Peer source = upstream.accept();
    CHECK(source
              .answer(stream_head() +
                      chunk("data: { \"city\":\"city1\", \"id\":1, \"name\":\"name1\", \"x\":0 }\r\n\r\n"))
              .line == "GET /student");
    CHECK(browser.read_head().header("Content-Type") == "text/event-stream");
    CHECK(browser.read_event() == student_event);
    return source;
  }

  const support::CapturedLog log;
  const scripted::Server upstream;
  const support::TestServer web;
  std::string asked;
};

/// Sends the students from `first` on, one each few milliseconds, for ever.
Server start_student_source(std::uint16_t port, int first) {
  const auto students = flux::interval(5ms).map(
      [first](std::int64_t tick) { return gateway::Student{first + static_cast<int>(tick), "n", "c"}; });
  return Server::start(route().GET("/student", [=] { return students; }), {.port = port, .threads = 1});
}

}  // namespace

TEST_CASE("an order is joined with its customer") {
  Gateway gateway;
  CHECK(gateway.order_after({{200, order}, {200, customer}}).body == R"({"id":7,"customerName":"Ada"})");
  CHECK(gateway.asked == "GET /orders/7,GET /customers/42,");
}

TEST_CASE("only a missing order is a 404, only a 5xx is retried, and the rest is 502") {
  Gateway gateway;
  CHECK(gateway.order_after({{404, ""}}).status == 404);
  CHECK(gateway.order_after({{200, order}, {404, ""}}).status == 502);
  CHECK(gateway.order_after({{403, ""}}).status == 502);
  CHECK(gateway.order_after({{200, "{}"}}).status == 502);
  CHECK(gateway.order_after({{200, ""}}).status == 502);
  CHECK(gateway.order_after({{503, ""}, {200, order}, {500, ""}, {200, customer}}).status == 200);
  CHECK(gateway.asked == "GET /orders/7,GET /orders/7,GET /customers/42,GET /customers/42,");

  const auto began = std::chrono::steady_clock::now();
  const support::Response exhausted =
      gateway.order_after({{500, "secret"}, {500, "secret"}, {500, "secret"}, {500, "secret"}});
  CHECK(std::chrono::steady_clock::now() - began >= 400ms);
  CHECK(exhausted.status == 502);
  CHECK_FALSE(exhausted.body_has("secret"));
}

TEST_CASE("an upstream that does not answer is a 504") {
  const Gateway gateway(50ms);
  CHECK(gateway.web.get("/orders/7").status == 504);
}

TEST_CASE("a browser that stops reading pauses the upstream, and loses nothing") {
  const Gateway gateway;
  support::Client browser = gateway.web.connect(4096);
  Peer source = gateway.open_relay(browser);
  const std::string event = R"(data: {"id":2,"name":")" + std::string(8000, 'n') + R"(","city":"c"})";
  const std::string piece = chunk(event + "\n\n");
  constexpr std::size_t flood = 400'000'000;
  std::size_t taken = 0;
  for (std::size_t more = 1; more > 0 && taken < flood; taken += more) more = source.send_until_stalled(piece, flood);
  // All that the gateway and the kernel's buffers hold is what the upstream got rid of.
  REQUIRE(taken < flood / 8);
  std::size_t intact = 0;
  for (std::size_t left = taken / piece.size(); left > 0; --left) intact += browser.read_event() == event ? 1 : 0;
  CHECK(intact == taken / piece.size());
  source.send(chunk());
  CHECK(browser.read_event() == "id: sluice-end");
}

TEST_CASE("a browser that leaves closes the upstream request at once, with no event to show it gone") {
  const Gateway gateway;
  for (const bool is_paused : {false, true}) {
    support::Client browser = gateway.web.connect(4096);
    Peer source = gateway.open_relay(browser);
    if (is_paused)
      source.send_until_stalled(chunk(R"(data: {"id":2,"city":"c","name":")" + std::string(8000, 'n') + "\"}\n\n"),
                                400'000'000);
    browser.close();
    // A few turns of the gateway's loop are all that it gets.
    gateway.web.catch_up();
    CHECK(source.is_closed());
  }
}

TEST_CASE("a stream whose upstream breaks is aborted, and one whose upstream is down still opens") {
  const support::CapturedLog log;
  const support::ReservedPort port;
  const support::TestServer web(gateway::routes({"http://" + port.address(), 1min}));
  const auto check_aborted = [](support::Client& browser) {
    const std::string rest = browser.read_rest();
    CHECK_FALSE(browser.finished());
    CHECK(!rest.contains("sluice-end"));
  };
  std::optional<Server> upstream = start_student_source(port.number(), 1);
  support::Client streaming = web.send("GET", "/students");
  streaming.read_head();
  CHECK(streaming.read_event().has_value());
  upstream.reset();
  check_aborted(streaming);

  // Any other status would stop a browser for good.
  support::Client early = web.send("GET", "/students");
  CHECK(early.read_head().status == 200);
  check_aborted(early);
}

TEST_CASE("when the upstream restarts, Chromium reconnects and carries on") {
  if (!support::Browser::is_available()) return;
  const support::CapturedLog log;
  const support::ReservedPort port;
  const auto page = [] { return ServerResponse::ok().content_type(media::html).body("<title>Students</title>"); };
  const support::TestServer web(route().GET("/", page).add(gateway::routes({"http://" + port.address(), 1min})));
  std::optional<Server> upstream = start_student_source(port.number(), 1);
  support::Browser browser;
  browser.open(web.server.url());
  browser.evaluate(
      "window.last = 0; window.source = new EventSource('/students'); source.onmessage = e => last = "
      "JSON.parse(e.data).id; 0");
  browser.wait_until("last > 0");
  upstream.reset();
  browser.wait_until("source.readyState === EventSource.CONNECTING");
  upstream = start_student_source(port.number(), 1'000'000);
  browser.wait_until("last >= 1000000");
  CHECK(browser.evaluate("source.readyState").as<int>() == 1);
}

TEST_CASE("the program calls the upstream that it is given, or else a demo of its own") {
  const scripted::Server upstream;
  for (const bool has_upstream : {true, false}) {
    std::vector<std::string> command = {GATEWAY_PROGRAM, "--port", "0", "--threads", "1"};
    if (has_upstream) command.insert(command.end(), {"--upstream", upstream.url() + "/v1/"});
    support::Process program({.command = command, .connected = {1}});
    std::string line;
    while (!line.starts_with("Listening on")) line = program.read_until('\n').value();
    support::Client browser(static_cast<std::uint16_t>(std::stoi(line.substr(line.rfind(':') + 1))));
    browser.send_request("GET", "/orders/101");
    if (has_upstream) CHECK(upstream.accept().answer(response(404)).line == "GET /v1/orders/101");
    CHECK(browser.read_response().status == 404);
    if (!has_upstream) {
      CHECK(browser.request("GET", "/orders/7").body == R"({"id":7,"customerName":"customer8"})");
      browser.send_request("GET", "/students");
      browser.read_head();
      CHECK(browser.read_event() == student_event);
    }
    program.signal(SIGTERM);
    CHECK(program.wait() == 0);
  }
}
