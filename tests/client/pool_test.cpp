#include <client/helpers.hpp>

#include <support/reserved_port.hpp>

namespace client_test {
namespace {

/// Returns once the loop that makes these tests' calls has been through what was sent to it before.
void catch_up() {
  const Scene other;
  other.warm_connection();
}

}  // namespace

TEST_CASE("block works on a plain thread, and calls share one connection") {
  const Scene scene;
  std::thread server([&] {
    Peer peer = scene.server.accept();
    for (const char* body : {"1", "2", "3"}) peer.answer(response(200, body));
    peer.answer(response(500));
  });
  const Mono<std::string> call = text_of(scene.client.get());
  CHECK(call.block() == "1");
  CHECK(call.flat_map([call](const std::string&) { return call; }).block() == "3");
  CHECK_THROWS_AS(call.block(), WebClientResponseException);
  server.join();
  CHECK_FALSE(scene.server.has_caller());
}

TEST_CASE("a connection is not kept after a response that forbids it, or bytes that nothing asked for") {
  const Scene scene;
  for (const std::string& bytes :
       {response(200, "a", "Connection: Close\r\n"), response(200, "a") + response(200, "smuggled"),
        std::string("HTTP/1.0 200 OK\r\nContent-Length: 1\r\n\r\na")}) {
    const Pending call(text_of(scene.client.get()));
    Peer peer = scene.server.accept();
    peer.answer(bytes);
    CHECK(call.outcome() == "a");
    CHECK(peer.read_until_closed().empty());
  }
  Peer idle = scene.warm_connection();
  idle.send(response(408));
  CHECK(idle.read_until_closed().empty());
}

TEST_CASE("the pool is bounded for each origin, and serves waiting calls in order") {
  const Scene scene({.max_connections = 2});
  const Pending calls(
      flux::range(1, 5).flat_map_sequential([&](int id) { return text_of(scene.client.get().uri("/{id}", id)); }));
  Peer first = scene.server.accept();
  Peer second = scene.server.accept();
  std::string lines[] = {first.read_request().line, second.read_request().line};
  std::sort(std::begin(lines), std::end(lines));
  CHECK(lines[0] + lines[1] == "GET /1GET /2");

  const Scene elsewhere;
  CHECK(elsewhere.sent(scene.client.get().uri(elsewhere.server.url())).line == "GET /");

  first.send(response(200, "a"));
  CHECK(first.answer(response(200, "b")).line == "GET /3");
  CHECK(first.answer(response(200, "c", "Connection: close\r\n")).line == "GET /4");
  CHECK(scene.server.accept().answer(response(200, "d")).line == "GET /5");
  second.send(response(200, "a"));
  CHECK(calls.outcome() == "a|a|b|c|d");
  CHECK_FALSE(scene.server.has_caller());
}

TEST_CASE("a refused connection fails every waiting call") {
  const support::ReservedPort closed;
  const Mono<std::string> call = text_of(client_of("http://" + closed.address(), {.max_connections = 2}).get());
  const auto message = call.on_error_resume<WebClientRequestException>(
      [](const auto& error) { return mono::just(std::string(error.what())); });
  const auto messages = flux::range(0, 50).flat_map([=](int) { return message; }).collect_list().block();
  CHECK(*messages ==
        std::vector<std::string>(50, "GET http://" + closed.address() + "/: cannot connect: Connection refused"));
}

TEST_CASE("every time-out is on by default") {
  const WebClientSettings defaults;
  for (const Duration limit : {defaults.connect_timeout, defaults.pool_timeout, defaults.response_timeout,
                               defaults.idle_timeout, defaults.ping_timeout}) {
    CHECK(limit <= 30s);
  }
}

TEST_CASE("connecting times out, by its own limit and not the pool's") {
  Scene scene({.connect_timeout = 100ms, .pool_timeout = 10ms});
  const std::string secure = "https://127.0.0.1:" + std::to_string(scene.server.port());
  const Pending handshake(text_of(scene.client.mutate().base_url(secure).build().get()));
  const Peer silent = scene.server.accept();
  CHECK(has(handshake.error().what(), " took over 100 ms"));
  scene.server.stop_answering();
  const Pending connecting(text_of(scene.client.get()));
  CHECK(connecting.outcome() == "<timeout>");
  CHECK(has(connecting.error().what(), "connecting took over 100 ms"));
}

TEST_CASE("waiting for a full pool times out") {
  const Scene scene({.max_connections = 1, .pool_timeout = 20ms});
  const Pending holder(text_of(scene.client.get()));
  Peer peer = scene.server.accept();
  peer.read_request();
  const Pending waiter(text_of(scene.client.get()));
  CHECK(waiter.outcome() == "<timeout>");
  CHECK(has(waiter.error().what(), "came free within 20 ms"));
  peer.send(response(200, "held"));
  CHECK(holder.outcome() == "held");
}

TEST_CASE("a server that stalls before or inside its response, or takes no upload, times out") {
  const Scene scene({.response_timeout = 30ms});
  for (const std::string& bytes :
       {std::string(), std::string("HTTP/1.1 200 OK\r\n"), stream_head(media::json) + chunk("[")}) {
    const Pending call(text_of(scene.client.get()));
    Peer peer = scene.server.accept();
    peer.answer(bytes);
    CHECK(call.outcome() == "<timeout>");
    peer.read_until_closed();
  }
  const Flux<DataBuffer> endless = flux::just(DataBuffer{std::string(65536, 'x')}).repeat();
  CHECK(outcome_of(scene.client.post().body(endless)) == "<timeout>");
}

TEST_CASE("the response time-out spares a quiet event stream, a slow source, and a request that sets its own") {
  const Scene scene({.response_timeout = 500ms});
  const Pending events(scene.client.get().retrieve().body_to_flux<std::string>());
  Peer quiet = scene.server.accept();
  quiet.answer(stream_head());
  const Pending patient(text_of(scene.client.get().response_timeout(forever)));
  Peer slow = scene.server.accept();
  const Pending upload(text_of(scene.client.post().body(flux::just(1).delay_elements(700ms))));
  scene.server.accept().answer(response(200, "uploaded"));
  CHECK(upload.outcome() == "uploaded");
  quiet.send(chunk("data: at last\n\n") + chunk());
  CHECK(events.outcome() == "at last");
  slow.answer(response(200, "late"));
  CHECK(patient.outcome() == "late");
}

TEST_CASE("an idle connection closes at its time-out, when the server closes it, and when the client goes") {
  const Scene brief({.idle_timeout = 20ms});
  CHECK(brief.warm_connection().read_until_closed().empty());

  Scene scene({.idle_timeout = forever});
  Peer peer = scene.warm_connection();
  peer.end_output();
  peer.read_until_closed();
  CHECK(scene.sent(scene.client.post()).line == "POST /");

  peer = scene.warm_connection();
  scene.client = WebClient::create();
  CHECK(peer.read_until_closed().empty());
}

TEST_CASE("an idempotent request is resent once when a reused connection gave no bytes") {
  const Scene scene;
  for (const HttpMethod method : {HttpMethod::GET, HttpMethod::PUT, HttpMethod::DELETE}) {
    for (const bool succeeds : {true, false}) {
      Peer reused = scene.warm_connection();
      const Pending call(text_of(scene.client.method(method).body_value("same")));
      reused.read_request();
      succeeds ? reused.close() : reused.reset();
      CHECK(scene.server.accept().answer(succeeds ? response(200, "ok", "Connection: close\r\n") : "").body == "same");
      CHECK(call.outcome() == (succeeds ? "ok" : "<broken>"));
      CHECK_FALSE(scene.server.has_caller());
    }
  }
}

TEST_CASE("a resend avoids the other idle connections, which may be as dead") {
  const Scene scene;
  const Pending both(text_of(scene.client.get()).flux().merge_with(text_of(scene.client.get()).flux()));
  Peer older = scene.server.accept();
  Peer newer = scene.server.accept();
  older.read_request();
  newer.read_request();
  older.send(response(200, "a"));
  REQUIRE(support::eventually([&] { return both.so_far() == "a"; }));
  newer.send(response(200, "b"));
  CHECK(both.outcome() == "a|b");

  const Pending call(text_of(scene.client.get()));
  newer.read_request();
  newer.close();
  CHECK(older.read_until_closed().empty());
  scene.server.accept().answer(response(200, "fresh"));
  CHECK(call.outcome() == "fresh");
}

TEST_CASE("nothing is resent for a POST, a PATCH, a streamed body, or once a byte has come") {
  const Scene scene;
  const WebClient& client = scene.client;
  const std::pair<RequestSpec, std::string_view> cases[] = {
      {client.post(), ""}, {client.patch(), ""}, {client.put().body(flux::just(1)), ""}, {client.get(), "H"}};
  for (const auto& [request, bytes] : cases) {
    Peer reused = scene.warm_connection();
    const Pending call(text_of(request));
    reused.answer(bytes);
    reused.close();
    CHECK(call.outcome() == "<broken>");
    CHECK_FALSE(scene.server.has_caller());
  }
}

TEST_CASE("cancelling a call that has been sent closes its connection, and makes room for the next") {
  const Scene scene({.max_connections = 1});
  const std::pair<RequestSpec, std::string> stages[] = {{scene.client.post().body(flux::never<int>()), ""},
                                                        {scene.client.get(), ""},
                                                        {scene.client.get(), "HTTP/1.1 200 OK\r\n"},
                                                        {scene.client.get(), stream_head() + chunk("data: a\n\n")}};
  for (const auto& [request, bytes] : stages) {
    const Pending call(request.retrieve().body_to_flux<std::string>());
    Peer peer = scene.server.accept();
    peer.read_head();
    peer.send(bytes);
    catch_up();
    call.cancel();
    CHECK(peer.read_until_closed().empty());
  }
}

TEST_CASE("a call that is cancelled while it waits or connects is never sent, and the connection serves the next") {
  const Scene scene({.max_connections = 1});
  const Pending holder(text_of(scene.client.get().uri("/held")));
  Peer peer = scene.server.accept();
  peer.read_request();
  const Pending waiter(text_of(scene.client.get().uri("/cancelled")));
  catch_up();
  waiter.cancel();
  catch_up();
  const Pending next(text_of(scene.client.get().uri("/next")));
  peer.send(response(200));
  CHECK(peer.answer(response(200, "a", "Connection: close\r\n")).line == "GET /next");
  CHECK(next.outcome() == "a");

  // As another call's body it runs on the loop, where its timer fires before any connection can be made.
  const Scene outer;
  const Mono<std::string> given_up =
      text_of(scene.client.get().uri("/cancelled")).timeout(1ns, mono::just(std::string("gone")));
  CHECK(outer.sent(outer.client.post().body(given_up)).body == "gone");
  const Pending last(text_of(scene.client.get().uri("/last")));
  CHECK(scene.server.accept().answer(response(200, "b")).line == "GET /last");
  CHECK(last.outcome() == "b");
}

TEST_CASE("a body that is never read frees its connection if it has all arrived, and otherwise closes it") {
  const Scene scene({.max_connections = 1});
  const Mono<std::string> status = scene.client.get().exchange_to_mono(
      [](const ClientResponse& answer) { return mono::just(std::to_string(answer.status_code())); });
  Peer peer = scene.warm_connection();
  for (const std::string& bytes : {response(200, "unread"), stream_head()}) {
    const Pending call(status);
    peer.answer(bytes);
    CHECK(call.outcome() == "200");
  }
  CHECK(peer.read_until_closed().empty());
}

}  // namespace client_test
