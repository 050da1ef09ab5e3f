#include <doctest/doctest.h>
#include <openssl/pem.h>
#include <sluice/io/detail/openssl.hpp>
#include <sluice/test.hpp>
#include <sluice/web.hpp>
#include <support/captured_log.hpp>
#include <support/process.hpp>
#include <support/test_server.hpp>

#include <sstream>

using namespace sluice;
using namespace std::chrono_literals;

namespace {

std::string file_text(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

Server start_secure(const TlsSettings& tls, Flux<int> events = flux::never<int>(), const Limits& limits = {}) {
  const auto describe = [](const ServerRequest& request) {
    return std::string(request.scheme()).append(" ").append(request.client_certificate_subject().value_or("nobody"));
  };
  return Server::start(route().GET("/", describe).GET("/events", [events] { return events; }),
                       {.port = 0, .threads = 1, .limits = limits, .tls = tls});
}

/// The body, or `failed`.
std::string fetch_with_curl(const Server& server, const support::Authority& authority,
                            std::vector<std::string> more = {}) {
  more.insert(more.begin(), {support::find_program("curl").value(), "-q", "-s", "--noproxy", "*", "--cacert",
                             authority.ca(), server.url()});
  support::Process curl({.command = more});
  const std::string body = curl.read_rest();
  return curl.wait() == 0 ? body : "failed";
}

/// Signs a certificate again, with an end that the `openssl` program cannot set so finely.
void make_expire_in(std::chrono::seconds time, const std::string& path, const support::Authority& authority) {
  using File = io::Owned<BIO, BIO_free>;
  const std::string key_path = std::filesystem::path(authority.ca()).replace_extension("key");
  const io::Owned<EVP_PKEY, EVP_PKEY_free> key(
      PEM_read_bio_PrivateKey(File(BIO_new_file(key_path.c_str(), "r")).get(), nullptr, nullptr, nullptr));
  const io::Owned<X509, X509_free> certificate(
      PEM_read_bio_X509(File(BIO_new_file(path.c_str(), "r")).get(), nullptr, nullptr, nullptr));
  X509_gmtime_adj(X509_getm_notAfter(certificate.get()), time.count());
  REQUIRE(X509_sign(certificate.get(), key.get(), EVP_sha256()) > 0);
  REQUIRE(PEM_write_bio_X509(File(BIO_new_file(path.c_str(), "w")).get(), certificate.get()) == 1);
}

}  // namespace

TEST_CASE("a server speaks TLS 1.2 and 1.3, with either version of HTTP") {
  const support::Authority authority;
  const auto issued = authority.issue();
  const Server server = start_secure({issued.certificate, issued.key});
  CHECK(server.url().starts_with("https://"));
  for (const std::string tls : {"1.2", "1.3"}) {
    for (const std::string http : {"1.1", "2"}) {
      CHECK(fetch_with_curl(server, authority,
                            {"--tlsv" + tls, "--tls-max", tls, "--http" + http, "-w", " %{http_version}"}) ==
            "https nobody " + http);
    }
  }
  CHECK(fetch_with_curl(server, authority, {"--no-alpn"}) == "https nobody");
  support::Process old({.command = {support::find_program("openssl").value(), "s_client", "-tls1_1", "-cipher",
                                    "ALL:@SECLEVEL=0", "-connect", "127.0.0.1:" + std::to_string(server.port())}});
  CHECK(old.read_rest().contains("alert protocol version"));
}

TEST_CASE("plain HTTP on a TLS port is told so, and a handshake that stalls is closed") {
  const auto& issued = support::Authority::shared_identity();
  const Server server = start_secure({issued.certificate, issued.key}, flux::never<int>(), {.head_timeout = 200ms});
  // A stalled machine looks like a stalled client, so this may need another try.
  CHECK(
      support::eventually([&] { return support::Client(server.port()).request("GET", "/").body_has("use https://"); }));
  support::Client stalled(server.port());
  stalled.send("\x16\x03\x01");
  CHECK(stalled.read_until_closed().empty());
}

TEST_CASE("with client_ca, only a client with a certificate from it is served, and the handler knows who") {
  const support::Authority authority;
  const support::Authority stranger;
  const auto issued = authority.issue();
  const Server server = start_secure({issued.certificate, issued.key, authority.ca()});
  const auto showing = [&](const support::Authority::Issued& shown, const char* http) {
    return fetch_with_curl(server, authority, {"--cert", shown.certificate, "--key", shown.key, http});
  };
  CHECK(showing(authority.issue("billing"), "--http1.1") == "https CN=billing");
  CHECK(showing(authority.issue("a,O=b"), "--http2") == "https CN=a\\,O=b");
  CHECK(showing(stranger.issue("billing"), "--http2") == "failed");
  CHECK(showing(authority.issue("billing", "DNS:billing", 0), "--http2") == "failed");
  CHECK(fetch_with_curl(server, authority) == "failed");
}

TEST_CASE("a client that resumes its session is known by its certificate, until that expires") {
  const support::Authority authority;
  const auto issued = authority.issue();
  const auto shown = authority.issue("billing");
  const Server server = start_secure({issued.certificate, issued.key, authority.ca()});
  const support::ScratchFolder folder;
  const auto is_known = [&](const char* version, std::vector<std::string> more) {
    more.insert(more.begin(), {support::find_program("openssl").value(), "s_client", version, "-quiet", "-connect",
                               "127.0.0.1:" + std::to_string(server.port())});
    support::Process client({.command = more, .connected = {0, 1}});
    client.write("GET / HTTP/1.0\r\n\r\n");
    return client.read_rest().ends_with("https CN=billing");
  };
  const auto begins = [&](const char* version) {
    return is_known(version, {"-cert", shown.certificate, "-key", shown.key, "-sess_out", folder / version});
  };
  const auto resumes = [&](const char* version) { return is_known(version, {"-sess_in", folder / version}); };
  // On a stalled machine the certificate may expire too soon, so this may need another try.
  REQUIRE(support::eventually([&] {
    make_expire_in(2s, shown.certificate, authority);
    return begins("-tls1_2") && begins("-tls1_3") && resumes("-tls1_2") && resumes("-tls1_3");
  }));
  std::this_thread::sleep_for(2s);
  CHECK_FALSE(resumes("-tls1_2"));
  CHECK_FALSE(resumes("-tls1_3"));
}

TEST_CASE("a client that is refused while it uploads can still read why") {
  const auto& issued = support::Authority::shared_identity();
  const Server server =
      start_secure({issued.certificate, issued.key, issued.certificate}, flux::never<int>(), {.head_timeout = 1h});
  const std::string upload = "POST / HTTP/1.1\r\n" + std::string(8'000'000, 'a');
  support::Client plain(server.port());
  CHECK(plain.send(upload));
  CHECK(plain.read_response().body_has("use https://"));
  support::Wire nameless(server.port(), "127.0.0.1", 0, {.tls = true});
  CHECK(nameless.send(upload));
  std::string answer;
  CHECK_THROWS_WITH(nameless.receive(answer), "the server's TLS is broken");
}

TEST_CASE("PEM files are read as people save them, and an unusable one is named at start-up") {
  const support::Authority authority;
  const auto issued = authority.issue();
  const std::string certificate = file_text(issued.certificate);
  const support::ScratchFolder folder;
  std::string saved_on_windows = "\xEF\xBB\xBF";
  for (const char c : certificate + "\na note\n" + file_text(issued.key) + file_text(authority.ca())) {
    saved_on_windows += c == '\n' ? "\r\n" : std::string(1, c);
  }
  folder.write("all.pem", saved_on_windows);
  CHECK(fetch_with_curl(start_secure({folder / "all.pem"}), authority) == "https nobody");

  folder.write("cut.pem", certificate + certificate.substr(0, 200));
  const auto refuses = [](const TlsSettings& tls, const std::string& message) {
    CHECK_THROWS_WITH(void(start_secure(tls)), doctest::Contains(message.c_str()));
  };
  refuses({folder / "none.pem", issued.key}, "none.pem: No such file");
  refuses({folder / "cut.pem", issued.key}, "cut.pem: a certificate in it is damaged");
  refuses({issued.key, issued.key}, ".key: it has no certificate");
  refuses({issued.certificate}, ".pem: it has no private key");
  refuses({issued.certificate, authority.issue().key}, "it is not the key of");
  refuses({issued.certificate, issued.key, issued.key}, ".key: it has no certificate");
  refuses({.client_ca = authority.ca()}, "tls.certificate: is needed");
}

TEST_CASE("a renewed certificate is taken up once it is whole, and open streams go on") {
  const support::CapturedLog log;
  const support::Authority authority;
  const auto before = authority.issue("before");
  const auto after = authority.issue("after");
  const test::TestPublisher<int> source;
  const Server server = start_secure({before.certificate, before.key, "", 5ms}, source.flux());
  const auto served_name = [&] { return support::Wire(server.port(), "127.0.0.1", 0, {.tls = true}).server_name(); };
  support::Client listener(server.port(), "127.0.0.1", 0, {.http2 = true, .tls = true});
  listener.send_request("GET", "/events", {"Accept: text/event-stream"});
  REQUIRE(listener.read_head().status == 200);

  std::filesystem::rename(after.certificate, before.certificate);
  CHECK(support::eventually([&] { return log.contains("the earlier certificate stays in use"); }));
  CHECK(served_name() == "before");
  std::filesystem::rename(after.key, before.key);
  CHECK(support::eventually([&] { return served_name() == "after"; }));
  CHECK(log.text().find("stays in use") == log.text().rfind("stays in use"));
  source.next(1);
  CHECK(listener.read_event() == "data: 1");
}

TEST_CASE("over TLS, a body that ends with its connection is signed off only if it finished") {
  const auto& issued = support::Authority::shared_identity();
  const support::CapturedLog log;
  for (const bool fails : {false, true}) {
    const Flux<int> ending = fails ? flux::error<int>(std::runtime_error("no")) : flux::empty<int>();
    const Server server =
        start_secure({issued.certificate, issued.key}, flux::just(1).concat_with(ending.delay_subscription(5ms)));
    support::Client client(server.port(), "127.0.0.1", 0, {.tls = true});
    client.send("GET /events HTTP/1.0\r\n\r\n");
    CHECK(client.read_response().finished == !fails);
  }
}
