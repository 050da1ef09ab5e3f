#include <client/helpers.hpp>

#include <sluice/http/gzip.hpp>
#include <sluice/test.hpp>
#include <support/scratch_folder.hpp>

namespace client_test {
namespace {

constexpr std::string_view gzip_header = "Content-Encoding: GZIP\r\n";

std::string gzipped(std::string_view text) { return std::string(http::gzip_whole(text, 6).view()); }

std::string typed(std::string_view type, std::string_view body) {
  return response(200, body, "Content-Type: " + std::string(type) + "\r\n");
}

}  // namespace

TEST_CASE("each way of framing a response is followed, and a truncated one is an error") {
  const std::pair<std::string, std::string_view> cases[] = {
      {"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + response(200, "final"), "final"},
      {stream_head("text/plain") + chunk("a") + chunk("b") + "0\r\nTrailer: x\r\n\r\n", "ab"},
      {"HTTP/1.1 200 OK\r\n\r\nuntil the close", "until the close"},
      {"HTTP/1.0 200 OK\r\ncontent-LENGTH:  3 \r\n\r\nold", "old"},
      {"HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\nshort", "<broken>"},
      {stream_head("text/plain") + chunk("a"), "<broken>"},
      {stream_head("text/plain") + "zz\r\n", "<broken>"},
      {"HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\nab", "<broken>"},
      {"HTTP/1.1 200 OK\r\nContent-", "<broken>"},
      {"HTTP/1.1 101 Switching Protocols\r\n\r\n", "<broken>"},
      {response(200, "", "X-Long: " + std::string(70'000, 'x') + "\r\n"), "<broken>"},
      {"SSH-2.0-OpenSSH\r\n", "<broken>"},
      {"", "<broken>"},
  };
  const Scene scene;
  for (const auto& [bytes, expected] : cases) CHECK(scene.play(text_of(scene.client.get()), bytes) == expected);
}

TEST_CASE("204, 304 and an answer to HEAD have no body, whatever their headers say") {
  const Scene scene;
  Peer peer = scene.warm_connection();
  const std::pair<HttpMethod, std::string_view> cases[] = {
      {HttpMethod::GET, "HTTP/1.1 204 No Content\r\nTransfer-Encoding: chunked\r\n\r\n"},
      {HttpMethod::GET, "HTTP/1.1 304 Not Modified\r\nContent-Length: 50\r\n\r\n"},
      {HttpMethod::HEAD, "HTTP/1.1 200 OK\r\nContent-Length: 99999999999\r\nContent-Encoding: gzip\r\n\r\n"},
      {HttpMethod::GET, "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n"}};
  for (const auto& [method, bytes] : cases) {
    const Pending whole(text_of(scene.client.method(method)).default_if_empty("empty"));
    peer.answer(bytes);
    CHECK(whole.outcome() == "empty");
    const Pending elements(items_of(scene.client.method(method).retrieve()));
    peer.answer(bytes);
    CHECK(elements.outcome().empty());
  }
  CHECK_FALSE(scene.server.has_caller());
}

TEST_CASE("a reset is an error even where a close would end the body") {
  const Scene scene;
  const Pending call(scene.client.get().retrieve().body_to_flux<std::string>());
  Peer peer = scene.server.accept();
  peer.answer("HTTP/1.1 200 OK\r\n\r\nline\n");
  REQUIRE(support::eventually([&] { return call.so_far() == "line"; }));
  peer.reset();
  CHECK(call.outcome() == "line|<broken>");
}

TEST_CASE("body_to_flux reads a JSON array, NDJSON, an event stream, lines and bytes") {
  const Scene scene;
  const ResponseSpec answer = scene.client.get().retrieve();
  const std::string a = R"({"id":1,"name":"a"})";
  const std::string b = R"({"id":2,"name":"b"})";
  const std::pair<std::string, std::string_view> cases[] = {
      {typed("Application/JSON; charset=utf-8", " [" + a + ",\r\n" + b + "]\n"), "1=a|2=b"},
      {typed(media::ndjson, a + "\r\n\r\n" + b), "1=a|2=b"},
      {typed(media::event_stream, ": hi\n\ndata: " + a + "\n\nevent: ping\ndata:\n\ndata:" + b + "\n\n"), "1=a|2=b"},
      {typed(media::json, "[" + a + R"(,{"id":"two"}])"), "1=a|<decoding>"},
      {typed(media::json, "[" + a), "1=a|<decoding>"},
      {typed(media::event_stream, "data: " + a + "\n\ndata: oops\n\n"), "1=a|<decoding>"},
      {typed(media::html, "<p>Sign in</p>"), "<decoding>"},
      {stream_head(media::ndjson) + chunk(a + '\n' + b + '\n'), "1=a|2=b|<broken>"},
  };
  for (const auto& [bytes, expected] : cases) CHECK(scene.play(items_of(answer), bytes) == expected);
  CHECK(scene.play(answer.body_to_flux<std::string>(), typed(media::text, "a\r\nb")) == "a|b");
  const auto bytes = answer.body_to_flux<DataBuffer>().reduce(
      std::string(), [](std::string all, const DataBuffer& piece) { return all + piece.bytes; });
  CHECK(scene.play(bytes, typed(media::event_stream, "data: raw\n\n")) == "data: raw\n\n");
}

TEST_CASE("body_to_mono reads JSON, and names what is wrong with it") {
  const Scene scene;
  const Mono<std::string> name =
      scene.client.get().uri("/item?key=secret").retrieve().body_to_mono<Item>().map([](Item item) {
        return item.name;
      });
  CHECK(scene.play(name, response(200, R"({"name":"a","id":1,"more":[]})")) == "a");
  const Pending call(name);
  scene.server.accept().answer(response(200, R"({"id":true,"name":"a"})"));
  const std::string message = call.error().what();
  CHECK(message.starts_with("GET " + scene.server.url() + "/item: cannot read the response: id"));
}

TEST_CASE("to_entity and exchange_to_mono give the status and headers") {
  const Scene scene;
  const RequestSpec request = scene.client.get();
  const std::string created = response(201, R"({"id":1,"name":"a"})", "ETag: v1\r\n");
  const auto describe = [](const auto& entity) {
    return std::to_string(entity.status) + std::string(entity.headers.view().find("etag").value_or("-")) +
           (entity.body ? "+" : "");
  };
  CHECK(scene.play(request.retrieve().to_entity<Item>().map(describe), created) == "201v1+");
  CHECK(scene.play(request.retrieve().to_entity<Item>().map(describe), response(200)) == "200-");
  CHECK(scene.play(request.retrieve().to_bodiless_entity().map(describe), created) == "201v1");
  const Mono<std::string> exchanged = request.exchange_to_mono([](ClientResponse answer) {
    if (answer.status_code() == 500) return answer.create_error<std::string>();
    const Mono<std::string> body = answer.body_to_mono<std::string>();
    return answer.header("x-twice") ? body.then(body) : body;
  });
  CHECK(scene.play(exchanged, response(404, "no such thing")) == "no such thing");
  CHECK(scene.play(exchanged, response(500)) == "<500>");
  CHECK(has(scene.play(exchanged, response(200, "a", "X-Twice: 1\r\n")), "has already been read"));
  CHECK(scene.play(request.exchange_to_flux([](ClientResponse answer) { return answer.body_to_flux<std::string>(); }),
                   response(500, "a\nb")) == "a|b");
}

TEST_CASE("a 4xx or 5xx is an error with its status, its headers and the start of its body") {
  const Scene scene({.max_error_body = 10});
  const std::pair<std::string, std::string_view> cases[] = {
      {response(429, "slow down", "Retry-After: 7\r\n"), "slow down"},
      {response(429, gzipped("slow down, please"), "Retry-After: 7\r\n" + std::string(gzip_header)), "slow down,"},
      {"HTTP/1.1 429 X\r\nRetry-After: 7\r\n\r\nand this never ends", "and this n"},
      {"HTTP/1.1 429 X\r\nRetry-After: 7\r\nContent-Length: 9\r\n\r\nstalls", "stalls"}};
  for (const auto& [bytes, body] : cases) {
    const Pending call(text_of(scene.client.get().uri("/a")));
    Peer peer = scene.server.accept();
    peer.answer(bytes);
    const Error error = call.error();
    const auto* answer = error.as<WebClientResponseException>();
    REQUIRE(answer != nullptr);
    CHECK(answer->status == 429);
    CHECK(answer->headers.view().find("retry-after") == "7");
    CHECK(answer->body == body);
    CHECK(answer->what() == "GET " + scene.server.url() + "/a: the server answered 429 Too Many Requests");
    peer.end_output();
    peer.read_until_closed();
  }
}

TEST_CASE("on_status chooses the error, or lets the body through") {
  const Scene scene;
  const Mono<std::string> call =
      scene.client.get()
          .retrieve()
          .on_status(404, [](const ClientResponse&) { return mono::empty<Error>(); })
          .on_status(HttpStatus::is_4xx_client_error,
                     [](const ClientResponse& answer) {
                       return std::logic_error("ours " + std::to_string(answer.status_code()));
                     })
          .on_status(HttpStatus::is_5xx_server_error,
                     [](ClientResponse answer) {
                       return answer.body_to_mono<std::string>().map(
                           [](const std::string& text) { return Error("theirs " + text); });
                     })
          .on_status([](int status) { return status == 202; },
                     [](const ClientResponse&) { return mono::error<void>(Error("not yet")); })
          .body_to_mono<std::string>();
  const std::pair<int, std::string_view> cases[] = {
      {200, "text"}, {202, "<not yet>"}, {404, "text"}, {409, "<ours 409>"}, {503, "<theirs text>"}};
  for (const auto& [status, expected] : cases) CHECK(scene.play(call, response(status, "text")) == expected);
}

TEST_CASE("the size limit covers a whole body, or each element of a streamed one") {
  const Scene scene({.max_body = 30});
  const RequestSpec request = scene.client.get();
  const std::string line = std::string(30, 'x');
  CHECK(scene.play(text_of(request), response(200, line)) == line);
  CHECK(scene.play(text_of(request), "HTTP/1.1 200 OK\r\nContent-Length: 31\r\n\r\n") == "<decoding>");
  CHECK(scene.play(text_of(request), stream_head("text/plain") + chunk(line) + chunk("x")) == "<decoding>");
  CHECK(scene.play(request.retrieve().body_to_flux<std::string>(), response(200, line + '\n' + line + "\nx" + line)) ==
        line + '|' + line + "|<decoding>");
}

TEST_CASE("gzip is decoded, within the size limit") {
  const Scene scene({.max_body = 200'000});
  const Mono<std::string> call = text_of(scene.client.get());
  const auto play = [&](const std::string& body) { return scene.play(call, response(200, body, gzip_header)); };
  for (const std::size_t size : {1, 16'383, 16'384, 32'768, 200'000}) {
    const std::string text = support::numbered_text(size);
    CHECK(play(gzipped(text)) == text);
  }
  const std::string hello = gzipped("hello");
  CHECK(play(hello + gzipped(" again")) == "hello again");
  CHECK(play(gzipped(std::string(200'001, 'x'))) == "<decoding>");
  CHECK(play(hello.substr(0, hello.size() - 1)) == "<decoding>");
  CHECK(play("not gzip") == "<decoding>");

  const std::string text = support::numbered_text(50'000);
  std::string bytewise = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n" + std::string(gzip_header) + "\r\n";
  for (const char byte : gzipped(text)) bytewise += chunk({&byte, 1});
  CHECK(scene.play(call, bytewise + chunk()) == text);
}

TEST_CASE("a decoded body's headers no longer speak of gzip, and decoding can be turned off") {
  const auto headers_and_body = [](const HttpEntity<std::string>& entity) {
    return std::string(entity.headers.view().lines()) + *entity.body;
  };
  const std::string bytes = response(200, gzipped("a"), "Content-Encoding: gzip\r\nContent-Type: text/plain\r\n");
  const Scene on;
  CHECK(on.play(on.client.get().retrieve().to_entity<std::string>().map(headers_and_body), bytes) ==
        "Content-Type: text/plain\r\na");
  const Scene off({.gzip = false});
  CHECK(off.play(text_of(off.client.get()), bytes) == gzipped("a"));
  CHECK(off.sent(off.client.get()).header("Accept-Encoding").empty());
}

TEST_CASE("a subscriber that asks for nothing pauses the server, for longer than the response time-out") {
  const Scene scene({.response_timeout = 400ms});
  const std::string piece = chunk(std::string(9'999, 'x') + '\n');
  std::optional<Peer> peer;
  std::size_t lines = 0;
  std::thread server([&] {
    peer = scene.server.accept();
    peer->answer(stream_head("text/plain"));
    lines = peer->send_until_stalled(piece, 200'000'000) / piece.size();
  });
  std::size_t received = 0;
  test::StepVerifier::create(scene.client.get().retrieve().body_to_flux<std::string>(), 1)
      .expect_next_count(1)
      .then([&] {
        server.join();
        server = std::thread([&] { peer->send(chunk()); });
      })
      .then_request(unbounded)
      .then_consume_while([&](const std::string& line) { return ++received > 0 && line.size() == 9'999; })
      .expect_complete()
      .verify(1min);
  server.join();
  CHECK(lines < 5'000);
  CHECK(received + 1 == lines);
}

}  // namespace client_test
