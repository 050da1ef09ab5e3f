#include <limits/capped_server.hpp>

#include <algorithm>

namespace limits_test {
namespace {

/// Input that is `start` and then `filler` without end.
struct Excess {
  const char* name;
  std::string start;
  std::string filler;
  /// The answer must come with no more filler than this.
  std::size_t enough;
  int status = 413;
};

struct BodyExcess {
  std::string path;
  std::string type;
  Excess body;
};

std::string post_head(const std::string& path, const std::string& framing) {
  return "POST " + path + " HTTP/1.1\r\nHost: a\r\n" + framing + "\r\n\r\n";
}

std::vector<Excess> wire_excesses() {
  const std::string get = "GET /ping HTTP/1.1\r\nHost: a\r\n";
  const std::string chunked = post_head("/whole", "Transfer-Encoding: chunked");
  const std::size_t past_head = 33 * kib;
  return {
      {"max_target: a path", "GET /", "a", 9 * kib, 414},
      {"max_target: a query", "GET /ping?", "a=1&", 9 * kib, 414},
      {"max_head: one header", get + "A: ", "a", past_head, 431},
      {"max_head: many headers", get, "A:\r\n", past_head, 431},
      {"max_head: a chunk extension", chunked + "1;", "a", past_head, 400},
      {"max_head: a chunk size", chunked, "0", past_head, 400},
      {"max_head: trailers", chunked + "0\r\n", "A: b\r\n", past_head, 400},
      {"max_body: declared", post_head("/whole", "Content-Length: 1000000000000"), "a", 0},
  };
}

std::vector<BodyExcess> body_excesses() {
  const std::string multipart = "multipart/form-data; boundary=b";
  const std::string part = "--b\r\n\r\n\r\n";
  const std::size_t past_body = 16 * mib + kib;
  return {
      {"/whole", "text/plain", {"max_body: text", "", "a", past_body}},
      {"/json", "application/json", {"max_body: JSON", "[", "0,", past_body}},
      {"/elements", "application/json", {"max_body: an element", "[\"", "a", past_body}},
      {"/elements", "application/x-ndjson", {"max_body: a line of NDJSON", "\"", "a", past_body}},
      {"/elements", "text/plain", {"max_body: a line of text", "", "a", past_body}},
      {"/form", "application/x-www-form-urlencoded", {"max_body: a form", "a=", "a", past_body}},
      {"/form", multipart, {"max_body: a multipart form", part, "a", past_body}},
      {"/parts", multipart, {"max_body: a part's text", part, "a", past_body}},
      {"/form", multipart, {"max_form_fields: a multipart form", "", part, 10'002 * part.size()}},
      {"/parts", multipart, {"max_form_fields: parts", "", part, 10'002 * part.size()}},
      {"/parts", multipart, {"max_part_head: one header", "--b\r\nA: ", "a", 9 * kib}},
      {"/form", multipart, {"max_part_head: many headers", "--b\r\n", "A:\r\n", 9 * kib}},
  };
}

void check_refused(CappedServer& server, support::Client& client, const Excess& excess) {
  INFO(std::string(excess.name), ", HTTP/2: ", server.protocol.http2, ", TLS: ", server.protocol.tls);
  client.send(excess.start + repeated(excess.filler, excess.enough));
  CHECK(client.read_response().status == excess.status);
  const std::string more = repeated(excess.filler, mib);
  for (int sent = 0; sent < 32 && client.send(more); ++sent) {
  }
  client.close();
  // A string that doubles holds its old bytes and its new ones for a moment, and malloc may keep earlier ones.
  server.check_unharmed(3 * excess.enough);
}

}  // namespace

TEST_CASE("an endless head or framing is refused as soon as it passes its limit, and what follows takes no memory") {
  for (const bool tls : {false, true}) {
    for (const Excess& excess : wire_excesses()) {
      CappedServer server("", "", {.tls = tls});
      support::Client client = server.connect();
      check_refused(server, client, excess);
    }
  }
}

TEST_CASE("so is an endless body that does not say its length") {
  for (const bool http2 : {false, true}) {
    for (const BodyExcess& excess : body_excesses()) {
      CappedServer server("", "", {.http2 = http2});
      support::Client client = server.connect();
      const char* terabyte_chunk = http2 ? "" : "10000000000\r\n";
      client.send_request("POST", excess.path, {"Content-Type: " + excess.type, "Transfer-Encoding: chunked"},
                          terabyte_chunk);
      check_refused(server, client, excess.body);
    }
  }
}

TEST_CASE("a form of millions of fields is refused before they take memory") {
  CappedServer server;
  const support::HeaderLines type = {"Content-Type: application/x-www-form-urlencoded"};
  CHECK(server.connect().request("POST", "/form", type, repeated("a&", 16 * mib)).status == 413);
  server.check_unharmed(48 * mib);
}

TEST_CASE("JSON that nests millions deep is refused") {
  for (const char* opening : {"[", "{\"a\":"}) {
    CappedServer server;
    const support::Response response = server.connect().request("POST", "/json", {}, repeated(opening, 16 * mib));
    CHECK(response.status == 400);
    CHECK(response.body_has("128"));
    server.check_unharmed(128 * mib);
  }
}

TEST_CASE("a body with a hundred thousand faults gets a list of a hundred") {
  CappedServer server;
  const std::string body = '[' + repeated("{\"value\":0},", 1200 * kib) + "{\"value\":1}]";
  const support::Response response = server.connect().request("POST", "/amounts", {}, body);
  CHECK(response.status == 400);
  CHECK(response.body_has("[99].value"));
  CHECK_FALSE(response.body_has("[100].value"));
  server.check_unharmed(8 * mib);
}

TEST_CASE("bodies that together would pass the memory cap get 503, and the rest are served") {
  const std::string body = repeated("a", 15 * mib);
  for (const std::string path : {"/whole", "/elements"}) {
    INFO(path);
    CappedServer server("--limits.max-collected 48MiB --limits.body-timeout forever");
    std::vector<support::Client> clients;
    while (clients.size() * body.size() < 550 * mib) {
      const std::string length = "Content-Length: " + std::to_string(body.size() + 1);
      clients.emplace_back(server.connect()).send(post_head(path, length));
      clients.back().send(body);
    }
    std::vector<int> statuses;
    for (support::Client& client : clients) {
      client.send("a");
      statuses.push_back(client.read_response().status);
    }
    clients.clear();
    const auto served = std::count(statuses.begin(), statuses.end(), 200);
    CHECK(served >= 1);
    CHECK(served <= 4);
    CHECK(served + std::count(statuses.begin(), statuses.end(), 503) == std::ssize(statuses));
    server.check_unharmed(96 * mib);
  }
}

TEST_CASE("a hub refuses what is past its limits") {
  CappedServer server;
  support::Client client = server.connect();
  CHECK(client.request("GET", "/events?t=" + std::string(257, 'a')).status == 400);
  std::string topics = "/events?";
  for (int topic = 0; topic < 101; ++topic) topics.append("&t=").append(std::to_string(topic));
  CHECK(client.request("GET", topics).status == 400);
  CHECK(client.request("POST", "/events?size=" + std::to_string(32 * mib + 1)).status == 413);
  server.check_unharmed(128 * mib);
}

TEST_CASE("a hub's history keeps to its limit beside a subscriber that never reads") {
  CappedServer server;
  support::Client client = server.connect();
  support::Client stalled = server.connect(4096);
  stalled.send_request("GET", "/events?t=a");
  CHECK(stalled.read_head().status == 200);
  for (int event = 0; event < 150; ++event) REQUIRE(client.request("POST", "/events?size=1048576").status == 204);
  stalled.close();
  server.check_unharmed(48 * mib);
}

TEST_CASE("a settings file without end is refused") {
  support::Process program({.command = {SERVER_PROGRAM, "--config", "/dev/zero"}});
  CHECK(program.read_rest().contains("1 MiB"));
  CHECK(program.wait() == 2);
}

}  // namespace limits_test
