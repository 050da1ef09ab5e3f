#include <doctest/doctest.h>
#include <sluice/web.hpp>
#include <support/captured_log.hpp>
#include <support/test_server.hpp>

#include <future>

using namespace sluice;
using namespace std::chrono_literals;
using support::Client;
using support::eventually;
using support::TestServer;

namespace {

RouterFunction collecting_routes() {
  const auto size_of = [](const ServerRequest& request) {
    return request.body_to_mono<std::string>().map([](const std::string& body) { return body.size(); });
  };
  return route()
      .POST("/size", size_of)
      .POST("/late",
            [=](const ServerRequest& request) {
              return mono::just(0).delay_element(100ms).flat_map([=](int) { return size_of(request); });
            })
      .POST("/json", [](const ServerRequest& request) { return request.body_to_mono<json::Value>(); });
}

}  // namespace

TEST_CASE("the default limits are the documented ones") {
  const ServerSettings settings;
  CHECK(settings.host == "127.0.0.1");
  CHECK(settings.port == 8080);
  const Limits& limits = settings.limits;
  CHECK(limits.max_target == 8 << 10);
  CHECK(limits.max_head == 32 << 10);
  CHECK(limits.max_body == 16 << 20);
  CHECK(limits.max_collected == 512 << 20);
  CHECK(limits.max_json_depth == 128);
  CHECK(limits.max_streams == 256);
  CHECK(limits.head_timeout == 10s);
  CHECK(limits.body_timeout == 30s);
  CHECK(limits.idle_timeout == 75s);
  CHECK(limits.write_timeout == 60s);
  CHECK(limits.heartbeat == 15s);
  CHECK(limits.abandoned_timeout == 30s);
  CHECK(limits.shutdown_timeout == 20s);
}

TEST_CASE("a body past the limit gets 413 as soon as that is known") {
  const TestServer web(collecting_routes(), {.max_body = 10});
  CHECK(web.post("/size", "0123456789").body == "10");
  CHECK(web.post("/size", "", {"Content-Length: 11"}).status == 413);
  CHECK(web.post("/size", "ff\r\n0123456789x", {"Transfer-Encoding: chunked"}).status == 413);
}

TEST_CASE("JSON that nests past the limit gets 400") {
  const TestServer web(collecting_routes(), {.max_json_depth = 3});
  CHECK(web.post("/json", "[[[1]]]").status == 200);
  CHECK(web.post("/json", "[[[[1]]]]").status == 400);
  CHECK(web.post("/json", std::string(100'000, '[')).status == 400);
}

TEST_CASE("bodies that together pass the limit get 503, until one of them ends in any way") {
  const TestServer web(collecting_routes(), {.max_collected = 100});
  const std::string sixty(60, 'x');
  for (const bool finishes : {true, false}) {
    Client holder = web.send("POST", "/size", {"Content-Length: 61"}, sixty);
    web.catch_up();
    CHECK(web.post("/size", sixty).status == 503);
    CHECK(web.post("/size", sixty.substr(20)).status == 200);
    finishes ? void(holder.send("x")) : holder.reset();
    web.catch_up();
    CHECK(web.post("/size", std::string(100, 'x')).status == 200);
  }
}

TEST_CASE("a body that stops arriving gets 408, but one that is slow, or is read late, does not") {
  const TestServer web(collecting_routes(), {.body_timeout = 60ms});
  CHECK(web.post("/size", "x", {"Content-Length: 2"}).status == 408);
  CHECK(web.post("/late", "xx").body == "2");
  // A stalled machine looks like a stalled client, so this may need another try.
  CHECK(eventually([&] {
    Client client = web.send("POST", "/size", {"Content-Length: 15"});
    for (int byte = 0; byte < 15 && client.send("x"); ++byte) std::this_thread::sleep_for(10ms);
    return client.read_response().body == "15";
  }));
}

TEST_CASE("connections past the cap wait, with one line in the log, until there is room") {
  const support::CapturedLog log;
  const TestServer web(collecting_routes(), {.max_connections = 2}, 2);
  Client first = web.connect();
  Client second = web.connect();
  auto third = std::async(std::launch::async, [&] { return web.post("/size", "abc").body; });
  CHECK(eventually([&] { return log.contains("the connection limit is reached"); }));
  CHECK(first.request("POST", "/size").body == "0");
  CHECK(second.request("POST", "/size").body == "0");
  CHECK(third.wait_for(0s) == std::future_status::timeout);
  first.close();
  CHECK(third.get() == "3");
  CHECK(log.text().find("limit is reached") == log.text().rfind("limit is reached"));
}
