#include <client/helpers.hpp>

namespace client_test {
namespace {

std::string redirect(int status, std::string_view location) {
  return response(status, "moved", "location: " + std::string(location) + "\r\n");
}

}  // namespace

TEST_CASE("a redirect keeps or drops the method and body as its status says, on the same connection") {
  const Scene scene({.max_connections = 1});
  Peer peer = scene.warm_connection();
  const std::tuple<HttpMethod, int, std::string_view> cases[] = {
      {HttpMethod::POST, 301, "GET /a/to%20here?x"},           {HttpMethod::POST, 302, "GET /a/to%20here?x"},
      {HttpMethod::PUT, 302, "PUT /a/to%20here?xtext/csv1"},   {HttpMethod::PUT, 303, "GET /a/to%20here?x"},
      {HttpMethod::POST, 307, "POST /a/to%20here?xtext/csv1"}, {HttpMethod::POST, 308, "POST /a/to%20here?xtext/csv1"}};
  for (const auto& [method, status, expected] : cases) {
    const Pending call(scene.client.method(method)
                           .uri("/a/b")
                           .content_type("text/csv")
                           .body_value("1")
                           .exchange_to_mono([](const ClientResponse& answer) {
                             return mono::just(std::string(answer.url().path()));
                           }));
    peer.answer(redirect(status, "to here?x#top"));
    const scripted::Request next = peer.answer(response(200));
    CHECK(next.line + next.header("Content-Type") + next.body == expected);
    CHECK(call.outcome() == "/a/to%20here");
  }
}

TEST_CASE("redirects are bounded, and can be turned off") {
  const Scene scene({.max_connections = 1, .max_redirects = 3});
  const Pending call(text_of(scene.client.get()));
  Peer peer = scene.server.accept();
  for (int hop = 0; hop <= 3; ++hop) peer.answer(redirect(302, "/again"));
  CHECK(call.outcome() == "<redirect>");
  CHECK(has(call.error().what(), "more than 3"));

  const Scene off({.max_redirects = 0});
  CHECK(off.play(text_of(off.client.get()), redirect(302, "/again")) == "moved");
}

TEST_CASE("a redirect that cannot be followed is an error, and a 3xx that names no place is a response") {
  const Scene scene;
  const Mono<std::string> call = text_of(scene.client.get());
  const std::string with_password = "http://a:b@127.0.0.1:" + std::to_string(scene.server.port());
  for (const std::string& location : {std::string("mailto:nobody"), std::string("http://"), with_password}) {
    CHECK(scene.play(call, redirect(302, location)) == "<redirect>");
  }
  CHECK(scene.play(text_of(scene.client.post().body(flux::just(1))), redirect(307, "/again")) == "<redirect>");
  CHECK(scene.play(call, response(302, "nowhere")) == "nowhere");
}

TEST_CASE("credentials follow a redirect within an origin, and never to another or back from it") {
  const Scene scene({.max_connections = 1});
  const scripted::Server other;
  const WebClient client = scene.client.mutate().default_header("X-Api-Key", "secret").build();
  const Pending call(text_of(client.get()
                                 .bearer_auth("secret")
                                 .header("Cookie", "a=secret")
                                 .header("Host", "secret.test")
                                 .accept("text/csv")));
  Peer home = scene.server.accept();
  const std::string first = home.answer(redirect(302, "/")).head;
  CHECK(home.answer(redirect(307, other.url() + "/away")).head == first);
  const scripted::Request away = other.accept().answer(redirect(302, scene.server.url()));
  CHECK_FALSE(has(away.head, "secret"));
  CHECK(away.header("Accept") == "text/csv");
  CHECK_FALSE(has(home.answer(response(200, "back")).head, "secret"));
  CHECK(call.outcome() == "back");
}

}  // namespace client_test
