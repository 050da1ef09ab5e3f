#include <limits/capped_server.hpp>
#include <support/http2_client.hpp>

#include <nghttp2/nghttp2.h>

namespace limits_test {
namespace {

struct Http2Peer {
  explicit Http2Peer(const CappedServer& server) : wire(server.port, "127.0.0.1", 0, server.protocol) {}

  support::Wire wire;
  support::Http2Client client{wire};
};

}  // namespace

TEST_CASE("on HTTP/2, a target or a head just past its limit is refused, and the connection serves on") {
  CappedServer server("", "", {.http2 = true});
  support::Client client = server.connect();
  CHECK(client.request("GET", "/" + repeated("a", 9 * kib)).status == 414);
  CHECK(client.request("GET", "/ping", {"A: " + repeated("a", 33 * kib)}).status == 431);
  CHECK(client.request("GET", "/ping").body == "pong");
  client.close();
  server.check_unharmed();
}

TEST_CASE("a head of megabytes ends its connection and takes no memory, however small it is on the wire") {
  const support::HeaderLines heads[] = {{"A: " + repeated("a", 20 * mib)},
                                        support::HeaderLines(10'000, "A: " + repeated("a", 2000)),
                                        support::HeaderLines(500'000, "A: a")};
  for (const support::HeaderLines& head : heads) {
    INFO(head.size(), " headers");
    CappedServer server("", "", {.http2 = true});
    CHECK(server.connect().request("GET", "/ping", head).status == 0);
    server.check_unharmed();
  }
}

TEST_CASE("of a thousand streams opened at once, those past max_streams are refused") {
  CappedServer server("", "", {.http2 = true});
  Http2Peer peer(server);
  std::vector<int> streams;
  while (streams.size() < 1000) streams.push_back(peer.client.queue("GET", "/events?t=a"));
  CHECK(peer.client.read_head(streams[255]).status == 200);
  CHECK(peer.client.await_close(streams[256]) == NGHTTP2_REFUSED_STREAM);
  CHECK(peer.client.await_close(streams.back()) == NGHTTP2_REFUSED_STREAM);
  peer.wire.close();
  server.check_unharmed();
}

TEST_CASE("uploads that no handler reads hold one small window each") {
  CappedServer server("--limits.abandoned-timeout 1ms", "", {.http2 = true});
  Http2Peer peer(server);
  const std::string body = repeated("a", 512 * kib);
  for (int stream = 0; stream < 255; ++stream) peer.client.queue("POST", "/never", {}, body);
  for (int round = 0; round < 100; ++round) {
    REQUIRE(peer.client.read_response(peer.client.queue("GET", "/ping")).body == "pong");
  }
  peer.wire.close();
  server.check_unharmed(255 * (128 * kib));
}

}  // namespace limits_test
