#include <client/helpers.hpp>

#include <sluice/web.hpp>
#include <support/captured_log.hpp>
#include <support/certificates.hpp>
#include <support/recorder.hpp>
#include <support/reserved_port.hpp>

#include <set>

namespace client_test {
namespace {

/// A Sluice server, and what it has seen.
struct Http2Upstream {
  explicit Http2Upstream(ServerSettings settings = {.port = 0, .threads = 1})
      : server(Server::start(routes(), settings)) {}

  RouterFunction routes() {
    const auto note_cancel = [this] { ++cancelled; };
    const Flux<std::string> endless =
        flux::just(std::string(10'000, 'x')).repeat().do_on_next([this](const std::string&) { ++produced; });
    return route()
        .GET("/peer", [](ServerRequest request) { return request.remote_address().to_string(); })
        .GET("/endless", [=] { return endless.do_on_cancel(note_cancel); })
        .GET("/quiet", [] { return flux::just(1).concat_with(flux::never<int>()); })
        .GET("/never", [] { return mono::never<int>(); })
        .POST("/deaf", [] { return mono::never<int>(); })
        .POST("/count", [](ServerRequest request) { return request.body_to_flux<int>().count(); });
  }

  WebClient client(WebClientSettings settings = {}) const {
    settings.protocol = HttpProtocol::http2_only;
    return client_of(server.url(), settings);
  }

  std::atomic<int> produced = 0;
  std::atomic<int> cancelled = 0;
  Server server;
};

std::size_t connections_used_by_a_burst(const WebClient& client) {
  const auto peers =
      flux::range(0, 60).flat_map([=](int) { return text_of(client.get().uri("/peer")); }).collect_list().block();
  CHECK(peers->size() == 60);
  return std::set(peers->begin(), peers->end()).size();
}

}  // namespace

TEST_CASE("calls that wait for a first connection share it if it speaks HTTP/2") {
  CHECK(connections_used_by_a_burst(Http2Upstream().client()) == 1);
  const support::Authority authority;
  const auto served = authority.issue();
  const Http2Upstream secure({.port = 0, .threads = 1, .tls = {served.certificate, served.key}});
  CHECK(connections_used_by_a_burst(client_of(secure.server.url(), {.tls = {.ca = authority.ca()}})) == 1);
}

TEST_CASE("a server's refusal of the client's certificate is a TLS error, though TLS 1.3 tells of it late") {
  const support::Authority authority;
  const support::Authority stranger;
  const auto served = authority.issue();
  const Http2Upstream secure({.port = 0, .threads = 1, .tls = {served.certificate, served.key, authority.ca()}});
  for (const auto& shown : {support::Authority::Issued(), stranger.issue(), authority.issue("old", "DNS:old", 0)}) {
    for (const HttpProtocol protocol : {HttpProtocol::http1_only, HttpProtocol::http2_only}) {
      const WebClient client =
          client_of(secure.server.url(), {.protocol = protocol, .tls = {authority.ca(), shown.certificate, shown.key}});
      CHECK(outcome_of(client.post().uri("/count").body(flux::range(1, 50'000))) == "<tls>");
      CHECK(Pending(client.get().uri("/quiet").retrieve().reconnect().body_to_flux<std::string>()).outcome() ==
            "<tls>");
    }
  }
}

TEST_CASE("an HTTP/2 stream that is not read pauses its source and no other, and cancelling keeps the connection") {
  const Http2Upstream upstream;
  const WebClient client = upstream.client();
  const std::string peer = outcome_of(client.get().uri("/peer"));
  const auto reader = std::make_shared<support::Recorder>(1);
  client.get()
      .uri("/endless")
      .retrieve()
      .body_to_flux<std::string>()
      .map([](const std::string&) { return 0; })
      .subscribe(reader);
  REQUIRE(support::eventually([&] { return reader->signals() == "subscribe 0"; }));
  for (int before = -1; std::exchange(before, upstream.produced.load()) != upstream.produced && before < 2000;) {
    CHECK(connections_used_by_a_burst(client) == 1);
  }
  const int paused_at = upstream.produced;
  CHECK(paused_at < 2000);
  reader->subscription()->request(2000);
  CHECK(support::eventually([&] { return upstream.produced > 2000; }));
  reader->subscription()->cancel();
  CHECK(support::eventually([&] { return upstream.cancelled == 1; }));
  CHECK(outcome_of(client.get().uri("/peer")) == peer);
}

TEST_CASE("an HTTP/2 call that times out or whose body fails ends only its own stream") {
  const support::CapturedLog log;
  const Http2Upstream upstream;
  const WebClient client = upstream.client();
  const std::string peer = outcome_of(client.get().uri("/peer"));
  CHECK(outcome_of(client.get().uri("/never").response_timeout(30ms)) == "<timeout>");
  const Flux<DataBuffer> endless = flux::just(DataBuffer{std::string(65536, 'x')}).repeat();
  CHECK(outcome_of(client.post().uri("/deaf").body(endless).response_timeout(30ms)) == "<timeout>");
  CHECK(outcome_of(client.post().uri("/missing").body(endless)) == "<404>");
  CHECK(outcome_of(client.post().uri("/count").body(flux::range(1, 5).concat_with(flux::error<int>(Error("ours"))))) ==
        "<ours>");
  CHECK(outcome_of(client.post().uri("/count").body(flux::range(1, 50'000))) == "50000");
  CHECK(outcome_of(client.get().uri("/peer")) == peer);
}

TEST_CASE("an HTTP/2 server that restarts breaks its streams, and the next call reconnects") {
  const support::ReservedPort port;
  const ServerSettings settings{.port = port.number(), .threads = 1};
  std::optional<Http2Upstream> upstream(settings);
  const WebClient client = upstream->client();
  const Pending events(client.get().uri("/quiet").accept(media::event_stream).retrieve().body_to_flux<std::string>());
  REQUIRE(support::eventually([&] { return events.so_far() == "1"; }));
  upstream.reset();
  CHECK(events.outcome() == "1|<broken>");
  upstream.emplace(settings);
  CHECK(connections_used_by_a_burst(client) == 1);
}

TEST_CASE("a server that does not speak HTTP/2, or says nothing, fails every call that asks for it") {
  const Scene scene({.response_timeout = 200ms, .protocol = HttpProtocol::http2_only});
  {
    const Pending call(text_of(scene.client.get().response_timeout(1min)));
    Peer peer = scene.server.accept();
    peer.read_head();
    peer.send(response(400));
    CHECK(has(call.error().what(), "does not speak HTTP/2"));
  }
  const Pending first(text_of(scene.client.get()));
  const Pending second(text_of(scene.client.get()));
  CHECK(first.outcome() + second.outcome() == "<timeout><timeout>");
}

TEST_CASE("calls behind a full HTTP/2 connection do not each wait out an attempt to open another") {
  Scene scene({.connect_timeout = 500ms, .pool_timeout = 10ms, .protocol = HttpProtocol::http2_only});
  const Pending holder(scene.client.get().retrieve().body_to_flux<std::string>());
  Peer peer = scene.server.accept();
  peer.read_head();
  using namespace std::string_view_literals;
  peer.send("\0\0\6\4\0\0\0\0\0\0\3\0\0\0\1"sv);  // SETTINGS: one stream at a time
  peer.send("\0\0\1\1\4\0\0\0\1\x88"sv);          // HEADERS: 200
  peer.send("\0\0\2\0\0\0\0\0\1a\n"sv);           // DATA
  REQUIRE(support::eventually([&] { return holder.so_far() == "a"; }));
  scene.server.stop_answering();
  const Mono<std::string> message =
      text_of(scene.client.get()).on_error_resume<TimeoutError>([](const TimeoutError& error) {
        return mono::just(std::string(error.what()));
      });
  CHECK(has(*flux::range(0, 20).flat_map([=](int) { return message; }).last().block(), "no connection opened in time"));
}

}  // namespace client_test
