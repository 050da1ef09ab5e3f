#include <client/helpers.hpp>

#include <sluice/web.hpp>
#include <support/captured_log.hpp>
#include <support/certificates.hpp>

#include <random>

namespace client_test {
namespace {

RouterFunction routes_to_cancel(const std::shared_ptr<std::atomic<int>>& open_streams) {
  const Flux<std::string> endless = flux::defer([=] {
    ++*open_streams;
    return flux::just(std::string(500, 'x')).repeat(200).concat_with(flux::never<std::string>()).do_finally([=](auto) {
      --*open_streams;
    });
  });
  return route()
      .GET("/value", [] { return std::string("value"); })
      .GET("/moved", [] { return ServerResponse::status(302).header("Location", "/value").build(); })
      .GET("/events", [=] { return ServerResponse::ok().content_type(media::event_stream).body(endless); })
      .POST("/echo", [](ServerRequest request) { return request.body_to_flux<int>(); });
}

}  // namespace

TEST_CASE("calls that are cancelled at random moments, or from inside their own signals, leave the pool whole") {
  const support::CapturedLog log;
  const support::Authority authority;
  const auto served = authority.issue();
  ServerSettings server_settings{.port = 0, .threads = 1};
  WebClientSettings settings{.max_connections = 3, .pool_timeout = 1min, .tls = {.ca = authority.ca()}};
  SUBCASE("HTTP/1.1") {}
  SUBCASE("HTTP/2") { settings.protocol = HttpProtocol::http2_only; }
  SUBCASE("HTTP/1.1 over TLS") {
    server_settings.tls = {served.certificate, served.key};
    settings.protocol = HttpProtocol::http1_only;
  }
  const auto open_streams = std::make_shared<std::atomic<int>>(0);
  const Server upstream = Server::start(routes_to_cancel(open_streams), server_settings);
  const WebClient client = client_of(upstream.url(), settings);
  const auto lines = [](const RequestSpec& request) { return request.retrieve().body_to_flux<std::string>(); };
  const std::vector<Flux<std::string>> calls = {
      lines(client.get().uri("/value")),
      lines(client.get().uri("/moved")),
      lines(client.get().uri("/events")),
      lines(client.get().uri("/missing")).on_error_complete<WebClientResponseException>(),
      client.get().uri("/events").retrieve().reconnect().body_to_flux<std::string>(),
      client.post().uri("/echo").body(flux::range(0, 300)).retrieve().body_to_flux<int>().map([](int) {
        return std::string();
      })};
  const auto cut_short = [calls](int seed) {
    std::mt19937 random(seed);
    const Flux<std::string> call = calls[random() % calls.size()].take(1 + static_cast<int>(random() % 400));
    return call.take(Duration(std::chrono::microseconds(1 << (random() % 16))));
  };

  // As a call's body they run on the client's loop, where a cancel comes from inside the signal that causes it.
  const Mono<Demand> on_this_thread = flux::range(0, 150).flat_map(cut_short, 6).count();
  const Scene outer({.response_timeout = forever});
  CHECK_NOTHROW(on_this_thread.block());
  CHECK(outer.sent(outer.client.post().body(on_this_thread.then_return(std::string("done")))).body == "done");

  CHECK(support::eventually([&] { return *open_streams == 0; }));
  const Pending all_at_once(flux::range(0, 3).flat_map([&](int) { return calls[2]; }));
  CHECK(support::eventually([&] { return *open_streams == 3; }));
}

}  // namespace client_test
