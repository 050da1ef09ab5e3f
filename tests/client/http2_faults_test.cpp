// What the client makes of an HTTP/2 server that misbehaves.
#include <client/helpers.hpp>
#include <client/scripted/http2_peer.hpp>

namespace client_test {
namespace {

namespace h2 = scripted::http2;
using h2::Code;
using h2::Type;

struct Http2Scene {
  explicit Http2Scene(WebClientSettings settings = {})
      : client(client_of(server.url(), over_http2(std::move(settings)))) {}

  static WebClientSettings over_http2(WebClientSettings settings) {
    settings.protocol = HttpProtocol::http2_only;
    return settings;
  }

  h2::Peer accept() const { return h2::Peer(server.accept()); }

  /// What comes of `request` on that connection, if the server answers it properly.
  static std::string served_on(h2::Peer& peer, const RequestSpec& request) {
    const Pending call(text_of(request));
    peer.send(h2::response(peer.await_request(), "served"));
    return call.outcome();
  }

  /// Makes a POST, and gives the server's end of the new connection that it leaves in the pool.
  h2::Peer warm_connection() const {
    const Pending call(text_of(client.post()));
    h2::Peer peer = accept();
    peer.send(h2::response(peer.await_request(), "warm"));
    REQUIRE(call.outcome() == "warm");
    return peer;
  }

  /// What comes of `call` as stream 1 of a new connection, if the server sends `frames` and closes.
  std::string play(const Flux<std::string>& call, std::string_view frames) const {
    const Pending pending(call);
    h2::Peer peer = accept();
    peer.await(Type::headers);
    peer.send(frames);
    peer.end_output();
    peer.read_until_closed();
    return pending.outcome();
  }

  scripted::Server server;
  WebClient client;
};

Flux<std::string> lines_of(const RequestSpec& request) { return request.retrieve().body_to_flux<std::string>(); }

}  // namespace

TEST_CASE("HTTP/2: a response that is truncated in any way is an error, after what did arrive") {
  const Http2Scene scene;
  const std::string begun = h2::head(1, "200") + h2::data(1, "a\nb");
  const std::pair<std::string, std::string_view> cases[] = {
      {begun + h2::data(1, "", h2::end_stream), "a|b"},
      {begun + h2::data(1, "", h2::end_stream) + h2::reset(1, Code::none), "a|b"},
      {begun + h2::goaway(1) + h2::data(1, "", h2::end_stream), "a|b"},
      {begun, "a|<broken>"},
      {begun + h2::data(1, "cde", h2::end_stream).substr(0, 10), "a|<broken>"},
      {begun + h2::reset(1, Code::none), "a|<broken>"},
      {begun + h2::reset(1, Code::cancel), "a|<broken>"},
      {begun + h2::reset(1, Code::refused), "a|<broken>"},
      {begun + h2::goaway(0), "a|<broken>"},
      {begun + h2::goaway(1, Code::internal), "a|<broken>"},
      {h2::head(1, "200", {{"content-length", "9"}}) + h2::data(1, "a\nb", h2::end_stream), "a|<broken>"},
      {h2::head(1, "200", {{"content-length", "9"}}, h2::end_stream), "<broken>"},
      {h2::head(1, "200").substr(0, 12), "<broken>"},
      {h2::head(1, "103", {}, h2::end_stream), "<broken>"},
      {h2::reset(1, Code::internal), "<broken>"},
      {"", "<broken>"},
  };
  for (const auto& entry : cases) {
    CAPTURE(&entry - cases);
    CHECK(scene.play(lines_of(scene.client.get()), entry.first) == entry.second);
    CHECK_FALSE(scene.server.has_caller());
  }
}

TEST_CASE("HTTP/2: a response that breaks the rules is an error") {
  const Http2Scene scene({.max_head = 100});
  const std::string body = h2::data(1, "ab", h2::end_stream);
  const std::string cases[] = {
      body,
      h2::head(1, "103") + body,
      h2::head(1, "099") + body,
      h2::head(1, "two") + body,
      h2::head(1, "200", {{"a", "b\r\nc: d"}}) + body,
      h2::head(1, "200", {{"a b", "c"}}) + body,
      h2::head(1, "200", {{"", "c"}}) + body,
      h2::head(1, "200", {{"a", std::string(100, 'b')}}) + body,
      h2::head(1, "200", {{"content-length", "1"}}) + body,
      h2::Frame{Type::push, h2::end_headers, 1, std::string("\0\0\0\2", 4)}.bytes() + h2::response(1, "ab"),
  };
  for (const std::string& frames : cases) {
    CAPTURE(&frames - cases);
    CHECK(scene.play(text_of(scene.client.get()).flux(), frames) == "<broken>");
  }
}

TEST_CASE("HTTP/2: interim heads are passed over, and 304 and an answer to HEAD have no body") {
  const Http2Scene scene;
  const h2::Fields sized = {{"content-length", "5"}};
  CHECK(scene.play(lines_of(scene.client.get()), h2::head(1, "100") + h2::head(1, "103") + h2::response(1, "a")) ==
        "a");
  CHECK(scene.play(lines_of(scene.client.get()), h2::head(1, "304", sized, h2::end_stream)).empty());
  CHECK(scene.play(lines_of(scene.client.head()), h2::head(1, "200", sized, h2::end_stream)).empty());
}

TEST_CASE("HTTP/2: a connection that is reset fails every call on it") {
  const Http2Scene scene;
  h2::Peer peer = scene.warm_connection();
  const Pending reading(lines_of(scene.client.get()));
  const std::uint32_t stream = peer.await_request();
  const Pending waiting(text_of(scene.client.post()));
  peer.await_request();
  peer.send(h2::head(stream, "200") + h2::data(stream, "a\n"));
  peer.reset();
  CHECK(reading.outcome() == "a|<broken>");
  CHECK(waiting.outcome() == "<broken>");
  CHECK(has(waiting.error().what(), "the connection was reset"));
  scene.warm_connection();
}

TEST_CASE("HTTP/2: a stall before or inside a response, or a window that stays shut, times out that stream alone") {
  const Http2Scene scene({.ping_timeout = forever});
  h2::Peer peer = scene.warm_connection();
  const Pending events(lines_of(scene.client.get().response_timeout(1s)));
  const std::uint32_t quiet = peer.await_request();
  peer.send(h2::head(quiet, "200", {{"content-type", "text/event-stream"}}));
  for (const std::string_view status : {"", "103", "200"}) {
    const Pending call(text_of(scene.client.get().response_timeout(300ms)));
    const std::uint32_t stream = peer.await_request();
    if (!status.empty()) peer.send(h2::head(stream, status));
    if (status == "200") peer.send(h2::data(stream, "["));
    CHECK(call.outcome() == "<timeout>");
    CHECK(peer.await(Type::reset).bytes() == h2::reset(stream, Code::cancel));
  }
  CHECK(outcome_of(scene.client.post().body_value(std::string(100'000, 'x')).response_timeout(300ms)) == "<timeout>");
  peer.await(Type::reset);
  peer.send(h2::data(quiet, "data: at last\n\n", h2::end_stream));
  CHECK(events.outcome() == "at last");
  CHECK(scene.served_on(peer, scene.client.get()) == "served");
}

TEST_CASE("HTTP/2: a connection that does not answer PING is given up, and its calls are resent if they may be") {
  const Http2Scene scene({.response_timeout = forever, .ping_timeout = 20ms});
  h2::Peer dead = scene.warm_connection();
  const Pending get(text_of(scene.client.get()));
  const Pending post(text_of(scene.client.post()));
  dead.await_request();
  dead.await_request();
  CHECK(outcome_of(scene.client.get().response_timeout(10ms)) == "<timeout>");
  CHECK(has(post.error().what(), "the server stopped answering"));
  dead.read_until_closed();
  h2::Peer fresh = scene.accept();
  fresh.send(h2::response(fresh.await_request(), "resent"));
  CHECK(get.outcome() == "resent");
}

TEST_CASE("HTTP/2: a connection that answers PING is kept") {
  // A stalled machine looks like a dead server, so this may need another try.
  CHECK(support::eventually([] {
    const Http2Scene scene({.ping_timeout = 200ms});
    h2::Peer peer = scene.warm_connection();
    const Pending call(text_of(scene.client.get()));
    peer.await_request();
    call.cancel();
    peer.send(h2::Frame{Type::ping, h2::ack, 0, peer.await(Type::ping).payload}.bytes());
    std::this_thread::sleep_for(400ms);
    return !peer.is_closed() && scene.served_on(peer, scene.client.get()) == "served";
  }));
}

TEST_CASE("HTTP/2: an idle connection closes at its time-out, at GOAWAY, and when the server closes it") {
  const Http2Scene brief({.idle_timeout = 20ms});
  CHECK(brief.warm_connection().read_until_closed().ends_with(h2::goaway(0)));

  const Http2Scene scene({.idle_timeout = forever});
  h2::Peer peer = scene.warm_connection();
  peer.send(h2::goaway(1));
  peer.read_until_closed();
  peer = scene.warm_connection();
  peer.end_output();
  peer.read_until_closed();
  scene.warm_connection();
}

TEST_CASE("HTTP/2: an idempotent request is resent once when a reused connection ends without its answer") {
  const Http2Scene scene;
  for (const bool succeeds : {false, true}) {
    h2::Peer reused = scene.warm_connection();
    const Pending call(text_of(scene.client.put().body_value("same")));
    reused.await_request();
    succeeds ? reused.close() : reused.reset();
    h2::Peer fresh = scene.accept();
    CHECK(fresh.await(Type::data).payload == "same");
    succeeds ? fresh.send(h2::response(1, "ok")) : fresh.close();
    CHECK(call.outcome() == (succeeds ? "ok" : "<broken>"));
    CHECK_FALSE(scene.server.has_caller());
  }
}

TEST_CASE("HTTP/2: of the POSTs in flight at GOAWAY, only those that it disowns are resent") {
  const Http2Scene scene;
  h2::Peer retiring = scene.warm_connection();
  const Pending taken(text_of(scene.client.post()));
  const std::uint32_t last = retiring.await_request();
  const Pending disowned(text_of(scene.client.post().body_value("again")));
  retiring.await_request();
  const Pending streamed(text_of(scene.client.post().body(flux::just(1))));
  retiring.await_request();
  retiring.send(h2::goaway(last));
  retiring.close();
  h2::Peer fresh = scene.accept();
  CHECK(fresh.await(Type::data).payload == "again");
  fresh.send(h2::response(1, "ok"));
  CHECK(taken.outcome() + disowned.outcome() + streamed.outcome() == "<broken>ok<broken>");
}

TEST_CASE("an answer to an upload is read though the server's reset reaches a write first") {
  bool is_http2 = false;
  SUBCASE("HTTP/1.1") {}
  SUBCASE("HTTP/2") { is_http2 = true; }
  const Scene scene({.protocol = is_http2 ? HttpProtocol::http2_only : HttpProtocol::http1_only});
  std::atomic<bool> is_producing = false;
  std::atomic<bool> has_reset = false;
  const auto sink = sinks::many().unicast().on_backpressure_buffer<int>();
  const Pending call(text_of(scene.client.post().body(sink.as_flux().do_on_next([&](int) {
    is_producing = true;
    support::eventually([&] { return has_reset.load(); });
  }))));
  const auto refuse = [&](Peer& peer, const std::string& answer) {
    sink.emit_next(1);
    REQUIRE(support::eventually([&] { return is_producing.load(); }));
    peer.send(answer);
    peer.reset();
    has_reset = true;
  };
  if (is_http2) {
    h2::Peer peer(scene.server.accept());
    peer.catch_up();
    refuse(peer, h2::head(1, "413", {}, h2::end_stream));
  } else {
    Peer peer = scene.server.accept();
    peer.read_head();
    refuse(peer, response(413));
  }
  CHECK(call.outcome() == "<413>");
}

}  // namespace client_test
