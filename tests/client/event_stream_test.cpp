#include <client/helpers.hpp>

#include <sluice/web.hpp>
#include <support/test_server.hpp>

namespace client_test {
namespace {

/// Each as in `data,id,event,retry`.
Flux<std::string> events_of(const ResponseSpec& answer) {
  return answer.body_to_flux<ServerSentEvent<std::string>>().map([](const ServerSentEvent<std::string>& event) {
    return event.data.value_or("-") + ',' + event.id.value_or("-") + ',' + event.event + ',' +
           (event.retry ? std::to_string(event.retry->count()) : "");
  });
}

Flux<std::string> reconnecting(const Scene& scene, const Reconnect& policy) {
  return scene.client.get().retrieve().reconnect(policy).body_to_flux<std::string>();
}

std::string whole_stream(std::string_view frames) { return stream_head() + chunk(frames) + chunk(); }

constexpr std::string_view failure_event = "event: failure\ndata: {\"title\":\"Oops\",\"status\":500}\n\n";

}  // namespace

TEST_CASE("events are the same wherever the reads are split, with any line end and a byte order mark") {
  const Scene scene;
  const std::string_view lines[] = {"data: é€", "data:  two", "id: 1",           "", ": comment", "", "event: add",
                                    "data",     "retry: 15",  "other: x",        "", "id: 2",     "", "data:last",
                                    "id",       "",           "data: unfinished"};
  Peer peer = scene.warm_connection();
  for (const std::string_view line_end : {"\n", "\r", "\r\n"}) {
    for (std::string text : {"", "\xEF\xBB\xBF"}) {
      for (const std::string_view line : lines) text.append(line).append(line_end);
      const Flux<std::string> once = events_of(scene.client.get().retrieve()).distinct_until_changed();
      const Pending calls(once.repeat(std::ssize(text) - 2));
      std::string expected;
      // The decoder gets each chunk as a read of its own.
      for (std::size_t cut = 1; cut < text.size(); ++cut) {
        const scripted::Request request =
            peer.answer(stream_head() + chunk(text.substr(0, cut)) + chunk(text.substr(cut)) + chunk());
        CHECK(request.header("Accept") == "text/event-stream");
        expected.append(cut > 1 ? "|" : "").append("é€\n two,1,,|,-,add,15|-,2,,|last,,,");
      }
      CHECK(calls.outcome() == expected);
    }
  }
}

TEST_CASE("an event stream that is cut off, fails or is no event stream ends with an error") {
  const Scene scene({.max_body = 100});
  const Flux<std::string> events = events_of(scene.client.get().retrieve());
  CHECK(scene.play(events, stream_head() + chunk("data: a\n\n")) == "a,-,,|<broken>");
  CHECK(scene.play(events, stream_head() + chunk(failure_event)) == "<500>");
  CHECK(scene.play(events, whole_stream("data: " + std::string(100, 'x'))) == "<decoding>");
  CHECK(scene.play(events, response(200, "data: a\n\n")) == "<decoding>");
  CHECK(scene.play(events, whole_stream("event: failure\ndata: ours\n\nid: sluice-end\n\n")) == "ours,-,failure,");
}

TEST_CASE("an event stream that only a close ends is an error if that comes inside an event") {
  const Scene scene;
  const Flux<std::string> events = scene.client.get().retrieve().body_to_flux<std::string>();
  const std::string start = "HTTP/1.0 200 OK\r\nContent-Type: text/event-stream\r\n\r\ndata: a\n\n";
  for (const char* rest : {"da", "data: b", "data: b\r\n", "id: 2\n", "event: add\n"})
    CHECK(scene.play(events, start + rest) == "a|<broken>");
  for (const char* rest : {"", "\n", ": still here\n", "retry: 5\n"}) CHECK(scene.play(events, start + rest) == "a");
}

TEST_CASE("reconnecting sends the last whole event's id, after an end, a break or a failure, until a 204") {
  const Scene scene;
  const Pending call(reconnecting(scene, {.delay = 1ms}));
  const std::pair<std::string, std::string_view> attempts[] = {
      {"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\nid: 1\ndata: a\n\n", ""},
      {stream_head() + chunk("data: b\n\nid: 9\ndata: cut"), "1"},
      {"", "1"},
      {stream_head() + chunk("id: 2\n\n") + chunk(failure_event), "1"},
      {stream_head() + chunk("id\ndata: c\n\n"), "2"},
      {response(204), ""}};
  for (const auto& [bytes, last_id] : attempts) {
    const scripted::Request request = scene.server.accept().answer(bytes);
    CHECK(request.header("Last-Event-ID") == last_id);
    CHECK(has(request.head, "Last-Event-ID") == !last_id.empty());
  }
  CHECK(call.outcome() == "a|b|c");
}

TEST_CASE("the stream's retry field takes the place of the delay, even in an unfinished event") {
  const Scene scene;
  for (const std::string_view frames : {"retry: 50\n\n", "retry: 50\n"}) {
    const Pending call(reconnecting(scene, {.delay = 1h}));
    Peer peer = scene.server.accept();
    peer.read_request();
    const auto ended = std::chrono::steady_clock::now();
    peer.send(whole_stream(frames));
    peer.answer(response(204, "", "Connection: close\r\n"));
    CHECK(std::chrono::steady_clock::now() - ended >= 50ms);
    CHECK(call.outcome().empty());
  }
}

TEST_CASE("reconnecting stops at an error status, a wrong type or bad data, and after too many failures") {
  const Scene scene;
  const Flux<std::string> events = reconnecting(scene, {.delay = 1ms});
  CHECK(scene.play(events, response(503)) == "<503>");
  CHECK(scene.play(events, response(200, "<p>")) == "<decoding>");
  CHECK(scene.play(items_of(scene.client.get().retrieve().reconnect()), whole_stream("data: x\n\n")) == "<decoding>");
  CHECK_THROWS_AS((void)scene.client.get().retrieve().reconnect().body_to_mono<std::string>(), IllegalStateError);

  const Pending call(reconnecting(scene, {.delay = 1ms, .max_failures = 2, .on_server_error = true}));
  const std::string unavailable = response(503, "", "Connection: close\r\n");
  for (const std::string& bytes :
       {unavailable, unavailable, stream_head() + chunk("data: a\n\n"), std::string(), unavailable, unavailable}) {
    scene.server.accept().answer(bytes);
  }
  CHECK(call.outcome() == "a|<503>");
}

TEST_CASE("a reconnecting client reads a Sluice server's finite stream once") {
  const support::TestServer web(
      route().GET("/", [] { return flux::range(1, 2).map([](int id) { return Item{id, "x"}; }); }));
  CHECK(Pending(items_of(WebClient::create(web.server.url()).get().retrieve().reconnect({.delay = 1h}))).outcome() ==
        "1=x|2=x");
}

}  // namespace client_test
