#include <doctest/doctest.h>
#include <sluice/web.hpp>
#include <support/captured_log.hpp>
#include <support/test_server.hpp>

#include <atomic>

using namespace sluice;
using namespace std::chrono_literals;
using support::Client;
using support::eventually;
using support::Response;

namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20;

struct Wire {
  explicit Wire(const Limits& limits = {}) : web(routes(), limits) {}

  RouterFunction routes() {
    const auto text_of = [](const ServerRequest& request) { return request.body_to_mono<std::string>(); };
    return route()
        .GET("/hello", [] { return "Hello"; })
        .GET("/after/{ms}",
             [](const ServerRequest& request) {
               const int wait = request.path_variable<int>("ms");
               return mono::just(wait).delay_element(std::chrono::milliseconds(wait));
             })
        .GET("/large", [this] { return ++served, std::string(mebibyte / 16, 'x'); })
        .GET("/numbers", [] { return flux::range(1, 3).delay_elements(1ms); })
        .GET("/failing",
             [] { return flux::range(1, 2).map([](int i) { return i < 2 ? i : throw std::runtime_error("no"); }); })
        .GET("/quiet", [this] { return flux::never<int>().do_on_cancel([this] { ++cancelled; }); })
        .GET("/close", [] { return ServerResponse::ok().header("Connection", "Close").body("bye"); })
        .POST("/echo", text_of)
        .POST("/late",
              [=](const ServerRequest& request) {
                return mono::just(0).delay_element(5ms).flat_map([=](int) { return text_of(request); });
              })
        .POST("/gated",
              [=, this](const ServerRequest& request) {
                return flux::interval(1ms)
                    .filter([this](auto) { return gate_open.load(); })
                    .take(1)
                    .collect_list()
                    .flat_map([=](const auto&) { return text_of(request); });
              })
        .POST("/first", [](const ServerRequest& request) { return request.body_to_flux<int>().take(2); })
        .POST("/refuse", [] { return ServerResponse::status(403).body("no"); });
  }

  Client send(std::string_view bytes) const {
    Client client = web.connect();
    client.send(bytes);
    return client;
  }

  std::atomic<int> served = 0;
  std::atomic<int> cancelled = 0;
  std::atomic<bool> gate_open = false;
  support::TestServer web;
};

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

std::string get_line(std::string_view target) { return "GET " + std::string(target) + " HTTP/1.1\r\nHost: a\r\n\r\n"; }

constexpr const char* chunked_header = "Transfer-Encoding: chunked";

}  // namespace

TEST_CASE("a connection is kept alive across every kind of response, until either side says close") {
  const Wire wire;
  Client client = wire.web.connect();
  for (const char* target : {"/hello", "/after/1", "/numbers", "/missing", "/hello"}) {
    CHECK(client.request("HEAD", target).finished);
    CHECK(client.request("GET", target).finished);
  }
  CHECK(client.request("GET", "/close").header("connection") == "close");
  CHECK(client.read_until_closed().empty());
  CHECK(wire.web.send("GET", "/hello", {"Connection: close"}).read_until_closed().ends_with("\r\n\r\nHello"));
}

TEST_CASE("pipelined requests are answered in order, however long each takes") {
  const Wire wire;
  Client client = wire.send(get_line("/after/30") + get_line("/hello") + get_line("/numbers") +
                            "POST /late HTTP/1.1\r\nHost: a\r\nContent-Length: 2\r\n\r\nhi" + get_line("/after/1"));
  for (const char* body : {"30", "Hello", "[1,2,3]", "hi", "1"}) CHECK(client.read_response().body == body);
}

TEST_CASE("more pipelined requests than are held wait behind a slow response or a JSON stream, and none is lost") {
  const Wire wire;
  constexpr int count = 2500;
  for (const auto& [first, body] : {std::pair("/after/20", "20"), {"/numbers", "[1,2,3]"}}) {
    Client client = wire.send(get_line(first) + repeated(get_line("/hello"), count));
    CHECK(client.read_response().body == body);
    int answered = 0;
    while (answered < count && client.read_response().body == "Hello") ++answered;
    CHECK(answered == count);
  }
}

TEST_CASE("a client that pipelines and never reads stops being served, and can catch up later") {
  Wire wire;
  constexpr int count = 600;
  Client client = wire.send(repeated(get_line("/large"), count));
  REQUIRE(eventually([&] { return wire.served > 0; }));
  for (int round = 0; round < 20; ++round) wire.web.catch_up();
  CHECK(wire.served < count / 2);
  int answered = 0;
  while (answered < count && client.read_response().finished) ++answered;
  CHECK(answered == count);
}

TEST_CASE("requests piled behind an event stream do not hide that the client has left") {
  Wire wire;
  Client client = wire.web.send("GET", "/quiet", {"Accept: text/event-stream"});
  CHECK(client.read_head().status == 200);
  CHECK(client.send(repeated(get_line("/large"), 20'000)));
  client.close();
  CHECK(eventually([&] { return wire.cancelled == 1; }));
  CHECK(wire.served == 0);
}

TEST_CASE("a client that half-closes still gets the responses that are ready, and the answer to a POST") {
  const Wire wire;
  Client client = wire.send(get_line("/hello") + "POST /late HTTP/1.1\r\nHost: a\r\nContent-Length: 2\r\n\r\nhi" +
                            get_line("/hello"));
  client.half_close();
  for (const char* body : {"Hello", "hi", "Hello"}) CHECK(client.read_response().body == body);
  CHECK(client.read_until_closed().empty());
}

TEST_CASE("a body that is cut short is never taken for a whole one") {
  const Wire wire;
  for (const char* target : {"/echo", "/late"}) {
    for (const auto& [framing, body] : {std::pair("Content-Length: 5", "hi"), {chunked_header, "2\r\nhi\r\n"}}) {
      Client client = wire.web.send("POST", target, {framing}, body);
      client.half_close();
      CHECK(client.read_response().status == 400);
    }
  }
}

TEST_CASE("bodies are chunked both ways") {
  const Wire wire;
  Client client = wire.web.connect();
  const std::string chunks =
      repeated("1\r\na\r\n", 20'000) + "100000\r\n" + std::string(mebibyte, 'b') + "\r\n0\r\n\r\n";
  for (const char* target : {"/echo", "/late"}) {
    CHECK((client.request("POST", target, {chunked_header}, chunks).body ==
           std::string(20'000, 'a') + std::string(mebibyte, 'b')));
  }
  const Response response = client.request("GET", "/numbers");
  CHECK(response.header("transfer-encoding") == "chunked");
  CHECK_FALSE(response.has_header("content-length"));
  CHECK(response.body == "[1,2,3]");
}

TEST_CASE("chunk extensions and trailers are bounded") {
  const Wire wire;
  const std::string filler(mebibyte, 'x');
  for (const std::string& body :
       {"2;" + filler, "2\r\nhi\r\n0\r\nA: " + filler, "0\r\n" + repeated("A: b\r\n", 100'000),
        repeated("1;" + filler.substr(0, 1000) + "\r\na\r\n", 1000), std::string(mebibyte, '0')}) {
    CHECK(wire.web.post("/echo", body, {chunked_header}).status == 400);
  }
}

TEST_CASE("100 Continue is held back until the handler reads the body") {
  Wire wire;
  Client client = wire.web.send("POST", "/gated", {"Content-Length: 2", "Expect: 100-Continue"});
  wire.web.catch_up();
  CHECK_FALSE(client.has_input());
  wire.gate_open = true;
  CHECK(client.read_head().status == 100);
  client.send("hi");
  CHECK(client.read_response().body == "hi");
  CHECK(client.request("GET", "/hello").status == 200);
}

TEST_CASE("a request that is refused gets no 100 Continue, and its connection closes") {
  const Wire wire({.max_body = 10});
  for (const auto& [target, status] : {std::pair("/refuse", 403), {"/missing", 404}, {"/echo", 413}}) {
    Client client = wire.web.send("POST", target, {"Content-Length: 11", "Expect: 100-continue"});
    const Response head = client.read_head();
    CHECK(head.status == status);
    CHECK(head.header("connection") == "close");
  }
}

TEST_CASE("an upload that is refused early reads its status, not a reset") {
  const Wire wire({.max_body = 1000});
  const std::string upload(mebibyte, 'x');
  for (const auto& [target, status] : {std::pair("/refuse", 403), {"/echo", 413}}) {
    // The drain is brief, so a stalled machine may need another try.
    CHECK(eventually([&, path = target, expected = status] {
      Client client = wire.web.send("POST", path, {"Content-Length: " + std::to_string(16 * mebibyte)});
      for (int piece = 0; piece < 16; ++piece) client.send(upload);
      return client.read_response().status == expected && client.read_until_closed().empty() && !client.was_reset();
    }));
  }
}

TEST_CASE("a small body that nobody reads is skipped, and the connection goes on") {
  const Wire wire;
  Client client = wire.web.connect();
  CHECK(client.request("POST", "/refuse", {}, get_line("/close")).status == 403);
  CHECK(client.request("POST", "/refuse", {chunked_header}, "2\r\nhi\r\n0\r\n\r\n").status == 403);
  CHECK(client.request("GET", "/hello").body == "Hello");
}

TEST_CASE("a large body that its reader gives up is not skipped to its end") {
  const Wire wire({.body_timeout = 1h});
  for (const auto& [framing, start] :
       {std::pair("Content-Length: 1000000000", "[1,"), {chunked_header, "fffffff\r\n[1,"}}) {
    Client client = wire.web.send("POST", "/first", {framing}, start);
    CHECK(client.read_head().status == 200);
    client.send(repeated("2,", mebibyte / 2));
    CHECK(client.read_rest() == "[1,2]");
    CHECK(client.read_until_closed().empty());
  }
}

TEST_CASE("a stopping server does not wait for a body that it is only skipping") {
  const Wire wire({.body_timeout = 1h, .shutdown_timeout = 1h});
  Client client = wire.web.send("POST", "/refuse", {"Content-Length: 100"}, "x");
  CHECK(client.read_response().status == 403);
  std::thread stopper([&] { wire.web.server.stop(); });
  CHECK_NOTHROW(client.read_until_closed());
  client.close();
  stopper.join();
}

TEST_CASE("HTTP/1.0 closes unless asked not to, and streams without chunks") {
  const Wire wire;
  CHECK(wire.send("GET /hello HTTP/1.0\r\n\r\n").read_until_closed().ends_with("\r\n\r\nHello"));
  Client client = wire.send("GET /hello HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\n");
  CHECK(client.read_response().header("connection") == "keep-alive");
  client.send("GET /numbers HTTP/1.0\r\nConnection: keep-alive\r\n\r\n");
  const Response streamed = client.read_response();
  CHECK_FALSE(streamed.has_header("transfer-encoding"));
  CHECK(streamed.header("connection") == "close");
  CHECK(streamed.body == "[1,2,3]");
  CHECK(streamed.finished);
}

TEST_CASE("a stream that fails has no last chunk, or on HTTP/1.0 ends with a reset") {
  const support::CapturedLog log;
  const Wire wire;
  CHECK(wire.send(get_line("/failing") + get_line("/hello")).read_until_closed().ends_with("\r\n[1\r\n"));
  Client client = wire.send("GET /failing HTTP/1.0\r\n\r\n");
  client.read_until_closed();
  CHECK(client.was_reset());
}

TEST_CASE("a target or head is refused just past its limit, without waiting for its end") {
  const Wire wire({.max_target = 100, .max_head = 300});
  const std::string longest = "/hello?" + std::string(93, 'x');
  CHECK(wire.web.get(longest).status == 200);
  CHECK(wire.web.get(longest + 'x').status == 414);
  CHECK(wire.send("GET /" + std::string(mebibyte, 'x')).read_response().status == 414);
  const auto head_of_size = [](std::size_t size) {
    std::string head = "GET /hello HTTP/1.1\r\nHost: a\r\nA: ";
    return head.append(size - head.size() - 4, 'x').append("\r\n\r\n");
  };
  CHECK(wire.send(head_of_size(300)).read_response().status == 200);
  CHECK(wire.send(head_of_size(301)).read_response().status == 431);
  const Response refusal = wire.send(head_of_size(mebibyte).substr(0, mebibyte / 2)).read_response();
  CHECK(refusal.status == 431);
  CHECK(refusal.header("content-type") == media::problem_json);
}

TEST_CASE("a head that trickles in gets 408, and a connection that sends nothing is closed") {
  const Wire wire({.head_timeout = 50ms});
  CHECK(wire.web.connect().read_until_closed().empty());
  CHECK(eventually([&] {
    Client client = wire.send("GET /hello HTTP/1.1\r\nA: ");
    return eventually([&] { return client.has_input() || !client.send("x"); }) && client.read_response().status == 408;
  }));
}

TEST_CASE("an idle connection is closed, blank lines or not, but not one that waits for its response") {
  const Wire wire({.idle_timeout = 30ms});
  Client client = wire.web.connect();
  CHECK(client.request("GET", "/after/120").body == "120");
  CHECK(client.read_until_closed().empty());
  Client restless = wire.web.connect();
  CHECK(restless.request("GET", "/hello").status == 200);
  CHECK(eventually([&] { return restless.has_input() || !restless.send("\r\n"); }));
}
