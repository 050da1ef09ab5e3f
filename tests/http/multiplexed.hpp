#pragma once

#include <sluice/test.hpp>
#include <sluice/web.hpp>
#include <support/http2_client.hpp>
#include <support/test_server.hpp>

#include <atomic>

namespace http_test {

using namespace sluice;

inline const support::HeaderLines wants_events = {"Accept: text/event-stream"};

/// A server, and one HTTP/2 connection to it.
struct Multiplexed {
  explicit Multiplexed(const Limits& limits = {}, std::uint32_t window = 65535, int receive_buffer = 0,
                       std::int32_t connection_window = 16'000'000)
      : web(routes(), limits, 1, {.http2 = true}),
        wire(web.server.port(), "127.0.0.1", receive_buffer, {.http2 = true}),
        client(wire, window, connection_window) {}

  RouterFunction routes() {
    return route()
        .GET("/hello", [] { return "Hello"; })
        .GET("/size/{n}", [](Path<"n", std::size_t> size) { return support::numbered_text(*size); })
        .GET("/headers", [](const ServerRequest& request) { return std::string(request.headers().lines()); })
        .GET("/awkward",
             [] { return ServerResponse::ok().header("Keep-Alive", "1").header("X-Mixed", " a ").body("x"); })
        .GET("/flood",
             [this] {
               return flux::range(1, 2'000'000'000)
                   .map([this](int i) { return ++produced, std::to_string(i).append(1000, ' '); })
                   .do_on_cancel([this] { ++cancelled; });
             })
        .GET("/wait", [this] { return source.mono(); })
        .POST("/wait", [this] { return source.mono(); })
        .POST("/ignore", [] { return "Thanks"; })
        .POST("/echo", [](const ServerRequest& request) { return request.body_to_flux<DataBuffer>(); });
  }

  support::Response get(std::string_view target, const support::HeaderLines& headers = {}) {
    return client.read_response(client.queue("GET", target, headers));
  }

  /// Waits until the server has been through all that was sent before.
  void catch_up() {
    for (int turn = 0; turn < 3; ++turn) get("/hello");
  }

  /// Reads until the server closes.
  void await_end() {
    while (client.receive()) {
    }
  }

  std::atomic<int> produced = 0;
  std::atomic<int> cancelled = 0;
  test::TestPublisher<int> source;
  support::TestServer web;
  support::Wire wire;
  support::Http2Client client;
};

}  // namespace http_test
