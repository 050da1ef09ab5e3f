#include <doctest/doctest.h>
#include <sluice/web.hpp>
#include <support/captured_log.hpp>
#include <support/test_server.hpp>

#include <atomic>
#include <random>

using namespace sluice;
using namespace std::chrono_literals;

namespace {

struct Turn {
  std::string request;
  std::string answer;
};

Turn random_turn(std::mt19937& random) {
  constexpr const char* paths[] = {"now", "later", "hop", "stream", "ignore", "copy"};
  const std::string path = paths[random() % std::size(paths)];
  const std::string body(random() % 8 == 0 ? 1 + random() % 100'000 : 1 + random() % 20,
                         static_cast<char>('a' + random() % 26));
  std::string request = "POST /" + path + " HTTP/1.1\r\nHost: a\r\n";
  if (random() % 2 == 0) {
    request += "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
  } else {
    char size[16];
    std::snprintf(size, sizeof size, "%zx", body.size());
    request += std::string("Transfer-Encoding: chunked\r\n\r\n") + size + "\r\n" + body + "\r\n0\r\n\r\n";
  }
  return {request, path == "ignore" ? "ignored" : body};
}

/// Every route counts itself in `open` from subscription to its end.
RouterFunction counted_routes(std::atomic<int>& open) {
  const auto counted = [&open](auto pipeline) {
    return decltype(pipeline)(flux::defer([&open, pipeline] {
                                return ++open, pipeline;
                              }).do_finally([&open](SignalType) {
                                  --open;
                                }).source());
  };
  const auto text = [=](const ServerRequest& request) { return counted(request.body_to_mono<std::string>()); };
  const auto pieces = [=](const std::string& body) {
    return counted(flux::just(body.substr(0, 1), body.substr(1)).delay_elements(100us));
  };
  return route()
      .POST("/now", text)
      .POST("/later",
            [=](const ServerRequest& request) {
              return counted(mono::just(0).delay_element(100us)).flat_map([=](int) { return text(request); });
            })
      .POST("/hop", [=](const ServerRequest& request) { return text(request).subscribe_on(bounded_elastic()); })
      .POST("/stream",
            [=](const ServerRequest& request) {
              return text(request).flat_map([=](const std::string& body) {
                return ServerResponse::ok().content_type(media::text).body(pieces(body));
              });
            })
      .POST("/ignore", [] { return "ignored"; })
      .POST("/copy", [=](const ServerRequest& request) { return counted(request.body_to_flux<DataBuffer>()); });
}

}  // namespace

TEST_CASE("random pipelines get their answers in order, and clients that leave at any byte leave nothing behind") {
  const support::CapturedLog log;
  std::atomic<int> open = 0;
  const support::TestServer web(
      counted_routes(open), {.max_connections = 4, .body_timeout = 1h, .idle_timeout = 1h, .abandoned_timeout = 1h});
  std::mt19937 random(4);
  for (int round = 0; round < 200; ++round) {
    INFO("round ", round);
    std::vector<Turn> turns(1 + random() % 5);
    std::string bytes;
    for (Turn& turn : turns) bytes += (turn = random_turn(random)).request;
    const auto ending = random() % 6;
    if (ending < 3) bytes.resize(random() % (bytes.size() + 1));
    support::Client client = web.connect();
    const std::size_t cut = random() % (bytes.size() + 1);
    client.send(bytes.substr(0, cut));
    if (random() % 2 == 0) web.catch_up();
    client.send(bytes.substr(cut));
    if (ending == 0) client.reset();
    if (ending == 1) {
      client.half_close();
      client.read_until_closed();
    }
    for (std::size_t index = 0; ending >= 3 && index < turns.size(); ++index) {
      const support::Response response = client.read_response();
      REQUIRE(response.finished);
      REQUIRE((response.body == turns[index].answer));
      if (response.header("connection") == "close") break;
    }
  }
  CHECK(support::eventually([&] { return open == 0; }));
  // With so low a cap, these are served only if every earlier connection has been closed.
  std::vector<support::Client> last;
  while (last.size() < 4) CHECK(last.emplace_back(web.connect()).request("POST", "/ignore").status == 200);
}
