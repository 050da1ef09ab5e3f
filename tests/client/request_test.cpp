#include <client/helpers.hpp>

#include <sluice/client/detail/uri_template.hpp>
#include <sluice/http/base64.hpp>
#include <support/scratch_folder.hpp>

namespace client_test {

enum class Colour { red, green };

TEST_CASE("a URL is normalised, and what it may not hold is escaped") {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"HTTP://Example.TEST:80", "http://example.test/"},
      {" https://a.test:443?x=1#top\n", "https://a.test/?x=1"},
      {"http://[::1]:8080/a b/é?q=[1]|%2F%zz", "http://[::1]:8080/a%20b/%C3%A9?q=%5B1%5D%7C%2F%25zz"},
      {"http://a.test:/x\r\nHost: b", "http://a.test/x%0D%0AHost:%20b"},
  };
  for (const auto& [given, expected] : cases) CHECK(Url(given).text() == expected);
  const Url url("https://[::1]:8443/a/b?c");
  CHECK(url.host() == "::1");
  CHECK(url.port() == 8443);
  CHECK(url.authority() == "[::1]:8443");
  CHECK(url.path() == "/a/b");
  for (const char* bad : {"", "/path", "a.test:80", "ftp://a.test", "http://", "http://a.test:0", "http://a.test:65536",
                          "http://a b/", "http://a%00b/", "http://[v1.a:b]/"}) {
    CHECK_THROWS_AS(Url{bad}, std::invalid_argument);
  }
  for (const char* with_password : {"http://ada:secret@a.test/", "http://ada:secret/1@a.test", "ada:secret?@a.test"}) {
    CHECK_THROWS_WITH(Url{with_password}, "a URL cannot hold a user name or password; send them with basic_auth");
  }
  CHECK_THROWS_WITH(Url("a.test#secret"), doctest::Contains("\"a.test\" is not a URL"));
  CHECK_THROWS_AS(Url("http://[1:2:3:4:5:6:7::8]/"), std::invalid_argument);
}

TEST_CASE("a path joins a base URL with one slash, and a reference resolves as in a browser") {
  for (const char* base : {"http://a.test/api", "http://a.test/api/"}) {
    for (const char* rest : {"x", "/x"}) CHECK(Url(base).append(rest).text() == "http://a.test/api/x");
    CHECK(Url(base).append("").text() == base);
  }
  CHECK(Url("http://a.test/api?key=1").append("/x?y=2").text() == "http://a.test/api/x?key=1&y=2");
  CHECK(Url("http://a.test").append("//b.test/x").origin() == "http://a.test");
  const std::pair<std::string_view, std::string_view> references[] = {
      {"d", "http://a.test/b/d"},  {"../d e", "http://a.test/d%20e"},     {"?z", "http://a.test/b/c?z"},
      {"/d#f", "http://a.test/d"}, {"//[::1]:81/d", "http://[::1]:81/d"}, {"HTTPS://B.test", "https://b.test/"}};
  for (const auto& [reference, expected] : references)
    CHECK(Url("http://a.test/b/c?q").resolve(reference).text() == expected);
}

TEST_CASE("variables and query values are fully encoded") {
  const Scene scene;
  const auto line = [&scene](const RequestSpec& request) { return scene.sent(request).line; };
  const WebClient& client = scene.client;
  CHECK(line(client.get().uri("/data/{id}/{n}?q={q}", "a/b?c#d e%41é", 7, "x&y=z+")) ==
        "GET /data/a%2Fb%3Fc%23d%20e%2541%C3%A9/7?q=x%26y%3Dz%2B");
  CHECK(line(client.get().uri("/{a}/{b}", "{b}", "...")) == "GET /%7Bb%7D/...");
  CHECK(line(client.get().query("a b", "1&2").uri("/find?x=1").query("on", true).query("colour", Colour::green)) ==
        "GET /find?x=1&a%20b=1%262&on=true&colour=green");
  CHECK(line(client.get().query("n", std::vector{1.5, 2.5}).query("none", std::optional<int>())) ==
        "GET /?n=1.5&n=2.5");
  CHECK(line(WebClient::create().get().uri("http://127.0.0.1:{port}/whole", scene.server.port())) == "GET /whole");
}

TEST_CASE("a request that cannot be sent is refused as it is built") {
  const Scene scene;
  RequestSpec request = scene.client.get();
  CHECK_THROWS_AS(request.uri("/{a}/{b}", 1), std::invalid_argument);
  CHECK_THROWS_AS(request.uri("/{a}", 1, 2), std::invalid_argument);
  for (const char* pattern : {"/files/{name}/x", "/files/{name}", "{name}/x", "{name}", "/{name}?a", "/{name}#a"}) {
    for (const char* name : {"", ".", ".."}) CHECK_THROWS_AS(request.uri(pattern, name), std::invalid_argument);
  }
  CHECK(detail::expand_uri("http://a.test/files{suffix}/?q={q}", {"", ""}) == "http://a.test/files/?q=");
  CHECK_THROWS_AS(request.uri("/files/{a}{b}", ".", "."), std::invalid_argument);
  CHECK(detail::expand_uri("/files?name=/{name}", {".."}) == "/files?name=/..");
  CHECK_THROWS_AS(request.header("X-Note", "a\r\nX-Admin: yes"), std::invalid_argument);
  CHECK_THROWS_AS(request.basic_auth("a:b", "c"), std::invalid_argument);
  CHECK_THROWS_AS(request.response_timeout(0s), std::invalid_argument);
  CHECK_THROWS_AS((void)scene.client.method(HttpMethod::other), std::invalid_argument);
  CHECK_THROWS_AS((void)WebClient::create().get().uri("/no-base").retrieve(), std::invalid_argument);
  CHECK_THROWS_WITH(client_of(scene.server.url(), {.max_connections = 0}),
                    "a WebClient's max_connections must be above zero");
  CHECK_THROWS_AS(client_of(scene.server.url(), {.tls = {.ca = support::ScratchFolder() / "none.pem"}}),
                  std::runtime_error);
}

TEST_CASE("every verb is sent, with a length where one is expected") {
  const Scene scene;
  const WebClient& client = scene.client;
  std::string seen;
  for (const RequestSpec& request : {client.get(), client.head(), client.post(), client.put(), client.patch(),
                                     client.delete_(), client.options(), client.method(HttpMethod::TRACE)}) {
    const scripted::Request sent = scene.sent(request);
    seen += sent.line + sent.header("Content-Length") + ',';
  }
  CHECK(seen == "GET /,HEAD /,POST /0,PUT /0,PATCH /0,DELETE /,OPTIONS /,TRACE /,");
}

TEST_CASE("a request's headers take the place of the defaults") {
  const Scene scene;
  const WebClient client = scene.client.mutate().default_header("X-Tenant", "a").basic_auth("ada", "pässword").build();
  const scripted::Request plain = scene.sent(client.get());
  CHECK(plain.head == "GET / HTTP/1.1\r\nHost: 127.0.0.1:" + std::to_string(scene.server.port()) +
                          "\r\nX-Tenant: a\r\nAuthorization: Basic YWRhOnDDpHNzd29yZA==\r\nUser-Agent: Sluice\r\n"
                          "Accept-Encoding: gzip\r\n\r\n");
  const scripted::Request own = scene.sent(client.get()
                                               .header("x-tenant", "b")
                                               .header("x-tenant", "c")
                                               .bearer_auth("t")
                                               .header("Host", "shop.test")
                                               .header("Range", "bytes=1-"));
  CHECK(own.head ==
        "GET / HTTP/1.1\r\nHost: shop.test\r\nx-tenant: b\r\nx-tenant: c\r\nAuthorization: Bearer t\r\n"
        "Range: bytes=1-\r\nUser-Agent: Sluice\r\n\r\n");
  for (const std::string bytes : {"", "a", "ab", "\xFF\xFE\xFD"})
    CHECK(http::decode_base64(http::encode_base64(bytes)) == bytes);
}

TEST_CASE("forwarded headers cannot change the framing or the host") {
  const Scene scene;
  const HeaderView incoming(
      "Host: front.test\r\nContent-Length: 99\r\nTransfer-Encoding: chunked\r\nConnection: close, X-Hop\r\n"
      "X-Hop: 1\r\nUpgrade: h2c\r\nAccept-Encoding: br\r\nX-Kept: 1\r\n");
  const scripted::Request sent =
      scene.sent(scene.client.post().headers(incoming).header("Content-Length", "5").body_value("hi"));
  CHECK(sent.head.substr(sent.head.find("\r\nContent-Length")) ==
        "\r\nContent-Length: 2\r\nX-Kept: 1\r\nContent-Type: text/plain; charset=utf-8\r\nUser-Agent: Sluice\r\n"
        "Accept-Encoding: gzip\r\n\r\n");
  CHECK(sent.header("Host").starts_with("127.0.0.1:"));
}

TEST_CASE("a body is sent as JSON, text, bytes, a form or a stream") {
  const Scene scene;
  const auto body = [&scene](const RequestSpec& request) {
    const scripted::Request sent = scene.sent(request);
    return sent.header("Content-Type") + ' ' + sent.body;
  };
  const WebClient& client = scene.client;
  const Flux<Item> items = flux::range(1, 2).map([](int id) { return Item{id, "x"}; });
  CHECK(body(client.post().body_value(Item{1, "a\"b"})) == R"(application/json {"id":1,"name":"a\"b"})");
  CHECK(body(client.put().content_type("text/csv").body_value("a,b")) == "text/csv a,b");
  CHECK(body(client.post().body_value(DataBuffer{"\x01\x02"})) == "application/octet-stream \x01\x02");
  CHECK(body(client.post().form("a b", "c&d").form("n", 2)) == "application/x-www-form-urlencoded a%20b=c%26d&n=2");
  CHECK(body(client.post().body(items)) == R"(application/json [{"id":1,"name":"x"},{"id":2,"name":"x"}])");
  CHECK(body(client.post().body(items.take(0))) == "application/json []");
  CHECK(body(client.post().content_type(media::ndjson).body(items)) ==
        "application/x-ndjson {\"id\":1,\"name\":\"x\"}\n{\"id\":2,\"name\":\"x\"}\n");
  CHECK(body(client.post().body(items.next().delay_element(1ms))) == R"(application/json {"id":1,"name":"x"})");
  const std::string large = support::numbered_text(3'000'000);
  CHECK(scene.sent(client.post().body_value(large)).body == large);
}

TEST_CASE("a streamed body may declare its length, and must then keep to it") {
  const Scene scene;
  const auto upload = [&scene](std::string_view length) {
    return RequestSpec(scene.client.put().header("Content-Length", length).body(flux::just(DataBuffer{"abc"})));
  };
  const scripted::Request sent = scene.sent(upload("3"));
  CHECK(sent.header("Content-Length") + sent.body == "3abc");
  for (const char* zero : {"0", "00"}) CHECK(scene.sent(upload(zero)).body == "abc");
  for (const char* wrong : {"2", "4"}) CHECK(has(outcome_of(upload(wrong)), "bytes that its Content-Length gives"));
  CHECK(has(outcome_of(upload("three")), "is not a valid Content-Length"));
}

TEST_CASE("a body of a declared length does not seem whole until its source completes") {
  const Scene scene;
  const auto sink = sinks::many().unicast().on_backpressure_buffer<DataBuffer>();
  sink.emit_next(DataBuffer{"abc"});
  const Pending call(text_of(scene.client.put().header("Content-Length", "3").body(sink.as_flux())));
  Peer peer = scene.server.accept();
  peer.read_head();
  SUBCASE("it has more") { sink.emit_next(DataBuffer{"def"}); }
  SUBCASE("it fails") { sink.emit_error(Error("the checksum is wrong")); }
  CHECK(peer.read_until_closed().size() < 3);
  call.error();
}

TEST_CASE("a streamed body is produced only as the server takes it, and is cancelled by an early answer") {
  const Scene scene;
  const auto produced = std::make_shared<std::atomic<int>>(0);
  const auto cancelled = std::make_shared<std::atomic<bool>>(false);
  constexpr int pieces = 4000;
  const Pending call(text_of(scene.client.post().body(flux::range(0, pieces)
                                                          .map([produced](int) {
                                                            ++*produced;
                                                            return DataBuffer{std::string(65536, 'x')};
                                                          })
                                                          .do_on_cancel([cancelled] { *cancelled = true; }))));
  Peer peer = scene.server.accept();
  peer.read_head();
  for (int before = -1; std::exchange(before, produced->load()) != *produced;) std::this_thread::sleep_for(100ms);
  peer.send(response(413, "too much"));
  CHECK(call.outcome() == "<413>");
  CHECK(*produced < pieces / 4);
  CHECK(*cancelled);
  CHECK_FALSE(peer.read_until_closed().ends_with("0\r\n\r\n"));
}

TEST_CASE("a body that fails gives its own error, and the server never sees it end") {
  const Scene scene;
  const auto sink = sinks::many().unicast().on_backpressure_buffer<int>();
  const Pending call(text_of(scene.client.post().body(sink.as_flux())));
  Peer peer = scene.server.accept();
  peer.read_head();
  sink.emit_next(1);
  sink.emit_error(Error("the source broke"));
  CHECK(call.outcome() == "<the source broke>");
  CHECK_FALSE(peer.read_until_closed().ends_with("0\r\n\r\n"));
}

TEST_CASE("filters run in order at each subscription, and may send again") {
  const Scene scene;
  const auto runs = std::make_shared<std::atomic<int>>(0);
  const auto number = [runs](ClientRequest request, const ExchangeFunction& next) {
    return next(request.header("X-Run", std::to_string(++*runs) + std::string(*request.body())));
  };
  const auto log_in = [](ClientRequest request, const ExchangeFunction& next) {
    return next(request).flat_map([request, next](ClientResponse answer) {
      if (answer.status_code() != 401) return mono::just(answer);
      return next(
          ClientRequest(request).header("Authorization", "after " + std::string(*request.headers().find("x-run"))));
    });
  };
  const Mono<std::string> call =
      text_of(scene.client.mutate().filter(number).filter(log_in).build().post().body_value("!"));
  CHECK(*runs == 0);
  const Pending first(call);
  Peer peer = scene.server.accept();
  CHECK(peer.answer(response(401, "", "Connection: close\r\n")).header("X-Run") == "1!");
  peer = scene.server.accept();
  CHECK(peer.answer(response(200, "in")).header("Authorization") == "after 1!");
  CHECK(first.outcome() == "in");
  const Pending second(call);
  CHECK(peer.answer(response(200, "again")).header("X-Run") == "2!");
  CHECK(second.outcome() == "again");
}

TEST_CASE("timeout and retry send the request afresh each time") {
  const Scene scene;
  const Pending call(text_of(scene.client.post().body(flux::range(1, 3))).timeout(1s).retry(3));
  Peer stalled = scene.server.accept();
  CHECK(stalled.read_request().body == "[1,2,3]");
  stalled.read_until_closed();
  Peer peer = scene.server.accept();
  CHECK(peer.answer(response(503)).body == "[1,2,3]");
  CHECK(peer.answer(response(200, "third")).body == "[1,2,3]");
  CHECK(call.outcome() == "third");
}

}  // namespace client_test
