#include <client/helpers.hpp>

#include <support/certificates.hpp>
#include <support/process.hpp>

namespace client_test {
namespace {

struct NodeServer {
  explicit NodeServer(std::vector<std::string> arguments)
      : process({.command = command(std::move(arguments)), .connected = {0, 1}}) {}

  static std::vector<std::string> command(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(),
                     {support::find_program("node").value(), SLUICE_TESTS_DIR "/client/real/node_server.js"});
    return arguments;
  }

  support::Process process;
  const std::string port = process.read_until('\n').value();
};

}  // namespace

TEST_CASE("Node: values, uploads, interim responses, live gzip and reconnection") {
  bool is_http2 = false;
  SUBCASE("HTTP/1.1") {}
  SUBCASE("HTTP/2") { is_http2 = true; }
  const NodeServer node({is_http2 ? "http2" : "http1"});
  const WebClient client =
      client_of("http://127.0.0.1:" + node.port,
                {.max_head = 4000, .protocol = is_http2 ? HttpProtocol::http2_only : HttpProtocol::negotiated});
  CHECK(client.get().uri("/item").retrieve().body_to_mono<Item>().block()->name == "n1");
  CHECK(outcome_of(client.get().uri("/port")) == outcome_of(client.get().uri("/port")));
  CHECK(outcome_of(client.get().uri("/url").query("q", "a+b &é=%20#")) == "a+b &é=%20#");
  CHECK(outcome_of(client.get().uri("/hints")) == "after hints");
  CHECK(outcome_of(client.head().uri("/item")).empty());
  CHECK(outcome_of(client.get().uri("/redirect?to=/version")) == (is_http2 ? "2.0" : "1.1"));
  CHECK(outcome_of(client.get().uri("/large-head")) == "<broken>");
  CHECK(outcome_of(client.get().uri("/short")) == "<broken>");
  const auto echoed = client.post().uri("/echo").body(flux::range(1, 50'000)).retrieve().body_to_flux<int>();
  CHECK(echoed.reduce(0L, [](long sum, int each) { return sum + each; }).block() == 1'250'025'000);
  CHECK(Pending(items_of(client.get().uri("/gzip").retrieve()).take(2)).outcome() == "1=n1|2=n2");
  CHECK(Pending(items_of(client.get().uri("/events").retrieve().reconnect({.delay = 1h}))).outcome() ==
        "1=n1|2=n2|3=n3");
}

TEST_CASE("Node: TLS sends the name, and shows a certificate only to the origin that was asked for") {
  const support::Authority authority;
  const auto served = authority.issue();
  const auto ours = authority.issue("gateway");
  const NodeServer node({"http1", served.certificate, served.key, authority.ca()});
  const std::string by_name = "https://localhost:" + node.port;
  const std::string by_address = "https://127.0.0.1:" + node.port;
  CHECK(outcome_of(client_of(by_name, {.tls = {.ca = authority.ca()}}).get().uri("/tls")) == "localhost -");

  const WebClient client = client_of(by_address, {.tls = {authority.ca(), ours.certificate, ours.key}});
  // Not even the first redirect to another origin reads it again.
  const std::string moved_ca = authority.ca() + ".moved";
  std::filesystem::rename(authority.ca(), moved_ca);
  const auto redirected = [&](const std::string& to) {
    return outcome_of(client.get().uri("/redirect").query("to", to));
  };
  CHECK(redirected("/tls") == "- gateway");
  CHECK(redirected(by_name + "/tls") == "localhost -");
  const scripted::Server plain;
  CHECK(redirected(plain.url()) == "<redirect>");
  CHECK_FALSE(plain.has_caller());

  CHECK(outcome_of(client_of(by_name, {.protocol = HttpProtocol::http2_only, .tls = {.ca = moved_ca}}).get()) ==
        "<tls>");

  const std::string large = support::numbered_text(3'000'000);
  CHECK(outcome_of(client.put().uri("/echo").body_value(large)) == large);
  CHECK(outcome_of(client.get().uri("/until-close")) == "all of it");
  CHECK(outcome_of(client.get().uri("/until-close?cut")) == "<broken>");
}

TEST_CASE("Node: HTTP/2 is negotiated, its limit on streams is kept, and what it refuses is sent again") {
  const support::Authority authority;
  const auto served = authority.issue();
  const NodeServer node({"http2", served.certificate, served.key, authority.ca()});
  const std::string url = "https://localhost:" + node.port;
  const WebClient client = client_of(url, {.max_connections = 3, .tls = {.ca = authority.ca()}});
  const auto echo = [&](int id) {
    return client.post().uri("/echo").body(flux::just(id)).retrieve().body_to_flux<int>();
  };
  CHECK(flux::range(1, 40).flat_map(echo).reduce(0, [](int sum, int id) { return sum + id; }).block() == 820);
  CHECK(outcome_of(client.get().uri("/version")) == "2.0");
  CHECK(outcome_of(client_of(url, {.protocol = HttpProtocol::http1_only, .tls = {.ca = authority.ca()}})
                       .get()
                       .uri("/version")) == "1.1");

  CHECK(outcome_of(client.post().uri("/refuse-twice").body_value("third")) == "third");
  CHECK(outcome_of(client.get().uri("/refuse")) == "<broken>");
  CHECK(Pending(text_of(client.post().uri("/go-away")).repeat(4)).outcome() == "last|last|last|last|last");
}

}  // namespace client_test
