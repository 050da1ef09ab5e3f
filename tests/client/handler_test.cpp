#include <client/helpers.hpp>

#include <sluice/web.hpp>
#include <support/captured_log.hpp>
#include <support/reserved_port.hpp>
#include <support/scratch_folder.hpp>
#include <support/test_server.hpp>

namespace client_test {

TEST_CASE("an upstream's failure, left unhandled, is a 502 or 504 that shows nothing of it") {
  const Scene scene({.max_body = 100});
  const support::CapturedLog log;
  const support::ReservedPort closed;
  const WebClient client = scene.client;
  const Mono<Item> item = client.get().retrieve().body_to_mono<Item>();
  const support::TestServer web(
      route()
          .GET("/mono", [=] { return item; })
          .GET("/flux", [=] { return client.get().retrieve().body_to_flux<Item>(); })
          .GET("/retried", [=] { return item.retry_when(Retry::max(0)); })
          .GET("/operator", [=] { return item.timeout(200ms); })
          .GET("/silent", [=] { return text_of(client.get().response_timeout(200ms)); })
          .GET("/refused", [=, url = "http://" + closed.address()] { return text_of(client.get().uri(url)); })
          .GET("/chosen", [=] {
            const auto gone = [](const ClientResponse&) { return ResponseStatusException(410); };
            return client.get().retrieve().on_status(404, gone).body_to_mono<Item>();
          }));
  const std::string close = "Connection: close\r\nX-Secret: secret\r\n";
  const std::tuple<std::string_view, std::string, int> cases[] = {
      {"/mono", response(401, "secret", close), 502},
      {"/mono", response(503, "secret", close), 502},
      {"/mono", response(200, R"({"id":"secret"})", close), 502},
      {"/mono", response(200, std::string(101, ' '), close), 502},
      {"/mono", "secret\r\n\r\n", 502},
      {"/flux", response(200, "[secret]", close), 502},
      {"/flux", response(200, "[\"secret" + std::string(100, ' '), close), 502},
      {"/retried", response(500, "secret", close), 502},
      {"/operator", "", 504},
      {"/silent", "", 504},
      {"/chosen", response(404, "secret", close), 410}};
  for (const auto& [path, bytes, status] : cases) {
    support::Client browser = web.send("GET", path);
    Peer peer = scene.server.accept();
    if (!bytes.empty()) peer.answer(bytes);
    const support::Response answer = browser.read_response();
    CHECK(answer.status == status);
    CHECK_FALSE(answer.body_has("secret"));
    CHECK_FALSE(answer.body_has("127.0.0.1"));
    CHECK_FALSE(answer.has_header("x-secret"));
  }
  CHECK(web.get("/refused").status == 502);
  CHECK(log.contains("the server answered 401 Unauthorized"));
}

TEST_CASE("several errors are the upstream's only if all of them are") {
  const Error upstream = UpstreamError("down");
  CHECK(http::gateway_status(CompositeError({upstream, upstream})) == 502);
  CHECK_FALSE(http::gateway_status(CompositeError({Error("ours"), upstream})));
  CHECK(http::gateway_status(RetryExhaustedError(1, TimeoutError("slow"))) == 504);
}

TEST_CASE("a handler's trace is passed on, from its loop or from another thread") {
  const Scene scene;
  const Mono<std::string> call = text_of(scene.client.get());
  const auto with_own_span = [](const std::string&) { return std::string(TraceContext::current()->traceparent()); };
  const support::TestServer web(
      route()
          .GET("/loop", [=] { return call.map(with_own_span); })
          .GET("/worker", [=] { return call.subscribe_on(bounded_elastic()).map(with_own_span); })
          .filter(tracing()));
  const std::string trace = "00-0af7651916cd43dd8448eb211c80319c-";
  for (const char* path : {"/loop", "/worker"}) {
    support::Client browser =
        web.send("GET", path, {"traceparent: " + trace + "b7ad6b7169203331-01", "tracestate: a=b", "X-Request-Id: r1"});
    const scripted::Request sent = scene.server.accept().answer(response(200, "a"));
    CHECK(sent.header("traceparent").starts_with(trace));
    CHECK(sent.header("traceparent") == browser.read_response().body);
    CHECK(sent.header("tracestate") == "a=b");
    CHECK(sent.header("X-Request-Id") == "r1");
  }
}

TEST_CASE("each loop has a pool of its own, and neither idle nor busy connections keep a server from stopping") {
  const Scene scene({.max_connections = 1, .idle_timeout = forever});
  const support::CapturedLog log;
  const Flux<std::string> events = scene.client.get().retrieve().body_to_flux<std::string>();
  const support::TestServer web(
      route().GET("/", [=] { return ServerResponse::ok().content_type(media::event_stream).body(events); }), {}, 2);
  support::Client first = web.send("GET", "/");
  Peer busy = scene.server.accept();
  busy.answer(stream_head());
  support::Client second = web.send("GET", "/");
  Peer idle = scene.server.accept();
  idle.answer(response(200, "a"));
  CHECK(second.read_response().finished);
  web.server.stop();
  CHECK(busy.read_until_closed().empty());
  CHECK(idle.read_until_closed().empty());
  CHECK_FALSE(log.contains("127.0.0.1"));
}

TEST_CASE("a handler can stream a request to an upstream and its answer back") {
  const support::TestServer upstream(route().POST(
      "/", [](ServerRequest request) { return ServerResponse::status(201).body(request.body_to_flux<DataBuffer>()); }));
  WebClientSettings settings;
  SUBCASE("HTTP/1.1") {}
  SUBCASE("HTTP/2") { settings.protocol = HttpProtocol::http2_only; }
  const WebClient client = client_of(upstream.server.url(), settings);
  const support::TestServer proxy(route().POST("/", [=](ServerRequest request) {
    return client.post()
        .headers(request.headers())
        .body(request.body_to_flux<DataBuffer>())
        .exchange_to_mono([](ClientResponse answer) {
          return ServerResponse::status(answer.status_code()).body(answer.body_to_flux<DataBuffer>());
        });
  }));
  const std::string text = support::numbered_text(5'000'000);
  const auto echoed =
      client_of(proxy.server.url(), settings).post().body_value(text).retrieve().to_entity<std::string>().block();
  CHECK(echoed->status == 201);
  CHECK(echoed->body == text);
}

TEST_CASE("many calls at once from a handler share a few connections") {
  const support::TestServer upstream(
      route().GET("/", [](ServerRequest request) { return request.remote_address().to_string(); }));
  const WebClient client = client_of(upstream.server.url(), {.max_connections = 8, .pool_timeout = 1min});
  const support::TestServer web(route().GET("/", [=] {
    return flux::range(0, 500).flat_map([=](int) { return text_of(client.get()); }, 500).collect_list();
  }));
  auto peers = json::parse<std::vector<std::string>>(web.get("/").body).value();
  CHECK(peers.size() == 500);
  std::sort(peers.begin(), peers.end());
  CHECK(std::unique(peers.begin(), peers.end()) - peers.begin() <= 8);
}

}  // namespace client_test
