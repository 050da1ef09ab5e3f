#include <client/helpers.hpp>

#include <support/certificates.hpp>
#include <support/nginx.hpp>
#include <support/reserved_port.hpp>

namespace client_test {
namespace {

std::string tls_site(const support::ReservedPort& port, const std::string& name,
                     const support::Authority::Issued& issued, const std::string& more = {}) {
  return "server { listen " + port.address() + " ssl; server_name " + name + "; ssl_certificate " + issued.certificate +
         "; ssl_certificate_key " + issued.key + "; " + more +
         " return 200 '$ssl_server_name $ssl_client_s_dn $ssl_protocol'; }";
}

}  // namespace

TEST_CASE("nginx: files, gzip, conditions, ranges, redirects, errors and keep-alive") {
  const support::ScratchFolder site;
  const std::string text = support::numbered_text(2'000'000);
  site.write("a b.txt", text);
  site.write("items/index.html", R"([{"id":1,"name":"a"},{"id":2,"name":"b"}])");
  const support::ReservedPort port;
  bool is_http2 = false;
  SUBCASE("HTTP/1.1") {}
  SUBCASE("HTTP/2") { is_http2 = true; }
  const support::Nginx nginx("server { listen " + port.address() + (is_http2 ? " http2" : "") +
                             "; keepalive_requests 3; root " + site / "" +
                             "; gzip on; gzip_types *; client_max_body_size 1k;"
                             " location /uses { return 200 $connection_requests; } }");
  const WebClient client =
      client_of("http://" + port.address(),
                {.max_connections = 1, .protocol = is_http2 ? HttpProtocol::http2_only : HttpProtocol::negotiated});
  const auto file = [&client](HttpMethod method = HttpMethod::GET) {
    return RequestSpec(client.method(method).uri("/{name}", "a b.txt"));
  };
  const auto entity = [](const RequestSpec& request) { return *request.retrieve().to_entity<std::string>().block(); };

  CHECK(Pending(text_of(client.get().uri("/uses")).repeat(4)).outcome() == "1|2|3|1|2");
  const HttpEntity<std::string> whole = entity(file());
  CHECK(whole.body == text);
  // nginx weakens the tag of what it compresses.
  const std::string_view tag = *whole.headers.view().find("etag");
  CHECK(tag.starts_with("W/"));
  CHECK(entity(file().header("If-None-Match", tag)).status == 304);
  CHECK(entity(file().header("Range", "bytes=0-9")).body == text.substr(0, 10));
  CHECK_FALSE(entity(file(HttpMethod::HEAD)).body);
  CHECK(Pending(items_of(client.get().uri("/items").retrieve())).outcome() == "1=a|2=b");
  CHECK(outcome_of(client.get().uri("/missing")) == "<404>");
  CHECK(outcome_of(client.post().uri("/missing").body_value(text)) == "<413>");
}

TEST_CASE("nginx: the chain and the host name are verified, SNI picks the site, and a client certificate is shown") {
  const support::Authority authority;
  const support::Authority stranger;
  const auto good = authority.issue();
  const auto elsewhere = authority.issue("other.test", "DNS:other.test");
  const support::ReservedPort named, misnamed, expired, mutual, older, too_old;
  const support::Nginx nginx(
      "ssl_protocols TLSv1.3;" + tls_site(named, "other.test", elsewhere) + tls_site(named, "localhost", good) +
      tls_site(misnamed, "localhost", elsewhere) +
      tls_site(expired, "localhost", authority.issue("localhost", "DNS:localhost", 0)) +
      tls_site(mutual, "localhost", good, "ssl_verify_client on; ssl_client_certificate " + authority.ca() + ";") +
      tls_site(older, "localhost", good, "ssl_protocols TLSv1.2;") +
      tls_site(too_old, "localhost", good, "ssl_protocols TLSv1.1; ssl_ciphers DEFAULT:@SECLEVEL=0;"));
  const auto get = [](const support::ReservedPort& port, const TlsClientSettings& tls,
                      const std::string& host = "localhost") {
    return text_of(client_of("https://" + host + ':' + std::to_string(port.number()), {.tls = tls}).get());
  };
  const auto check_refused = [](const Mono<std::string>& call, std::string_view reason) {
    const Pending pending(call);
    CHECK(pending.outcome() == "<tls>");
    const std::string message = pending.error().what();
    CHECK_MESSAGE(has(message, reason), message);
  };
  const TlsClientSettings trusting{.ca = authority.ca()};
  CHECK(get(named, trusting).block() == "localhost  TLSv1.3");
  CHECK(get(older, trusting).block() == "localhost  TLSv1.2");
  check_refused(get(too_old, trusting), "protocol");
  check_refused(get(named, {}), "issuer");
  check_refused(get(named, {.ca = stranger.ca()}), "certificate");
  check_refused(get(named, trusting, "127.0.0.1"), "mismatch");
  check_refused(get(misnamed, trusting), "mismatch");
  check_refused(get(expired, trusting), "expired");

  const auto ours = authority.issue("gateway");
  CHECK(get(mutual, {authority.ca(), ours.certificate, ours.key}).block() == "localhost CN=gateway TLSv1.3");
  CHECK(Pending(get(mutual, trusting)).outcome() == "<400>");
}

TEST_CASE("nginx: no POST is lost while it retires one HTTP/2 connection after another") {
  const support::Authority authority;
  const auto served = authority.issue();
  const support::ReservedPort port;
  const support::Nginx nginx("server { listen " + port.address() + " ssl http2; ssl_certificate " + served.certificate +
                             "; ssl_certificate_key " + served.key +
                             "; keepalive_requests 200; return 200 $server_protocol; }");
  const Mono<std::string> call =
      text_of(client_of("https://" + port.address(), {.tls = {.ca = authority.ca()}}).post());
  const auto answers = flux::range(0, 1000).flat_map([=](int) { return call; }, 50).collect_list().block();
  CHECK(std::count(answers->begin(), answers->end(), "HTTP/2.0") == 1000);
}

}  // namespace client_test
