#include <limits/capped_server.hpp>
#include <sluice/io/descriptor.hpp>
#include <support/eventually.hpp>

namespace limits_test {

using support::Client;
using support::eventually;

// UndefinedBehaviorSanitizer needs a pipe to check an object's type, and reports a fault if it cannot make one.
TEST_CASE("with no descriptor left, open connections are served, new ones wait, and files come back afterwards" *
          doctest::skip(support::is_sanitized)) {
  CappedServer server("", "ulimit -n 128; ");
  Client open = server.connect();
  CHECK(open.request("GET", "/files/server.cpp").status == 200);
  const std::size_t before = server.open_descriptors();
  CHECK(open.request("PUT", "/hoard").status == 204);

  std::vector<Client> waiting;
  while (waiting.size() < 50) waiting.emplace_back(server.connect()).send_request("GET", "/ping");
  CHECK(server.read_up_to("connections are waiting").contains("Too many open files"));
  CHECK(open.request("GET", "/ping").body == "pong");
  CHECK(open.request("GET", "/files/server.cpp").status >= 500);

  CHECK(open.request("DELETE", "/hoard").status == 204);
  for (Client& client : waiting) CHECK(client.read_response().body == "pong");
  CHECK(open.request("GET", "/files/server.cpp").status == 200);
  waiting.clear();
  CHECK(eventually([&] { return server.open_descriptors() <= before; }));
  server.check_unharmed();
}

TEST_CASE("connections past max_connections take no descriptor, and are served as idle ones time out") {
  CappedServer server("--limits.max-connections 50 --limits.idle-timeout 100ms");
  // A loop opens a descriptor of its own with its first connection.
  CHECK(server.answers());
  const std::size_t before = server.open_descriptors();
  std::vector<Client> clients;
  while (clients.size() < 300) clients.emplace_back(server.connect()).send_request("GET", "/ping");
  for (Client& client : clients) {
    REQUIRE(client.read_response().body == "pong");
    REQUIRE(server.open_descriptors() <= before + 50);
  }
  clients.clear();
  server.check_unharmed();
}

TEST_CASE("thousands of slow senders hold little, delay nobody, and are all turned away in the end") {
  constexpr std::size_t senders = 3000;
  sluice::io::raise_descriptor_limit();
  CappedServer server("--limits.head-timeout 3s --limits.body-timeout 3s");
  std::vector<Client> slow;
  while (slow.size() < senders) {
    const bool in_head = slow.size() % 2 == 0;
    slow.emplace_back(server.connect())
        .send(in_head ? "GET /ping HTTP/1.1\r\nA: "
                      : "POST /whole HTTP/1.1\r\nHost: a\r\nContent-Length: 16000000\r\n\r\n");
  }
  for (int round = 0; round < 5; ++round) {
    for (Client& client : slow) client.send("a");
    CHECK(server.answers());
  }
  for (Client& client : slow) REQUIRE(client.read_response().status == 408);
  slow.clear();
  server.check_unharmed(senders * 4 * kib);
}

TEST_CASE("thousands of TLS handshakes that trickle in hold little, delay nobody, and are all closed in the end") {
  constexpr std::size_t senders = 2000;
  sluice::io::raise_descriptor_limit();
  CappedServer server("--limits.head-timeout 3s", "", {.tls = true});
  std::vector<Client> slow;
  // The start of a record of 512 bytes.
  while (slow.size() < senders) slow.emplace_back(server.port).send({"\x16\x03\x01\x02\x00\x01", 6});
  CHECK(server.answers());
  for (Client& client : slow) client.read_until_closed();
  slow.clear();
  server.check_unharmed(senders * 64 * kib);
}

TEST_CASE("a client that pipelines and never reads holds little, delays nobody, and is cut off") {
  for (const std::string path : {"/ping", "/large", "/files/server.cpp"}) {
    INFO(path);
    CappedServer server("--limits.write-timeout 1s");
    Client greedy = server.connect(4096);
    const std::string requests = repeated("GET " + path + " HTTP/1.1\r\nHost: a\r\n\r\n", 64 * kib);
    std::size_t sent = 0;
    for (; sent < 64 * mib && greedy.send(requests); sent += requests.size()) REQUIRE(server.answers());
    CHECK(greedy.was_reset());
    server.check_unharmed(4 * mib);
  }
}

TEST_CASE("a log that nobody reads stops neither requests nor the program's exit") {
  CappedServer server;
  CHECK(server.connect().request("POST", "/log?lines=50000").status == 204);
  server.check_unharmed(4 * mib);
}

TEST_CASE("once a blocked log is read again it says how many lines it dropped, and loses no more") {
  CappedServer server;
  CHECK(server.connect().request("POST", "/log?lines=20000").status == 204);
  server.read_up_to("number=19999");
  server.process.signal(SIGTERM);
  const std::string rest = server.process.read_rest();
  CHECK(rest.contains("log lines were dropped"));
  CHECK(rest.contains("stopping"));
  CHECK(server.process.wait() == 0);
}

TEST_CASE("a program that starts with standard input and error closed serves, logs to nobody and stops cleanly") {
  CappedServer server("<&- 2>&-");
  Client client = server.connect();
  CHECK(client.request("POST", "/log?lines=10").status == 204);
  CHECK(client.request("GET", "/ping").body == "pong");
  server.check_unharmed();
}

}  // namespace limits_test
