#include <data/behaviour/fixture.hpp>
#include <sluice/json.hpp>
#include <support/client.hpp>
#include <support/process.hpp>

#include <csignal>
#include <set>

namespace data_test {

struct Progress {
  Long rows_sent;
  Long resident_bytes;
};

namespace {

/// tests/data/served, in a process of its own.
struct Service {
  // ASan would otherwise keep what is freed, which looks like growth.
  explicit Service(const std::string& url)
      : process({.command = {DATA_SERVED_PROGRAM, url},
                 .variables = {"ASAN_OPTIONS=quarantine_size_mb=0"},
                 .connected = {0, 1}}),
        port(static_cast<std::uint16_t>(std::stoi(process.read_until('\n').value()))) {}

  Progress progress() const {
    return json::parse<Progress>(support::Client(port).request("GET", "/progress").body).value();
  }

  support::Process process;
  const std::uint16_t port;
};

/// Sends writes on many connections, kills the service with some still under way, and adds those that it answered.
void write_until_killed(const std::string& url, const std::string& prefix, std::set<std::string>& acknowledged) {
  Service service(url);
  std::vector<support::Client> clients;
  std::vector<std::string> sent(16);
  int writes = 0;
  const auto send = [&](std::size_t i) {
    sent[i] = prefix + std::to_string(++writes);
    clients[i].send_request("POST", "/items", {}, sent[i]);
  };
  for (std::size_t i = 0; i != sent.size(); ++i) {
    clients.emplace_back(service.port);
    send(i);
  }
  for (std::size_t turn = 0; turn != 300; ++turn) {
    const std::size_t i = turn % clients.size();
    REQUIRE(clients[i].read_response().status == 200);
    acknowledged.insert(sent[i]);
    send(i);
  }
  service.process.signal(SIGKILL);
  CHECK(service.process.wait() == 128 + SIGKILL);
  for (std::size_t i = 0; i != clients.size(); ++i) {
    if (clients[i].read_response().status == 200) acknowledged.insert(sent[i]);
  }
}

TEST_CASE("after SIGKILL under write load, every acknowledged write is there" *
          doctest::test_suite("several connections")) {
  const DatabaseSettings settings = Shop().settings;
  std::set<std::string> acknowledged;
  for (const char* life : {"a", "b", "c"}) write_until_killed(settings.url, life, acknowledged);
  CHECK(acknowledged.size() >= 900);
  const Flux<std::string> stored = Database(settings).sql("SELECT name FROM item").all<std::string>();
  stored.do_on_next([&](const std::string& name) { acknowledged.erase(name); }).block_last();
  CHECK(acknowledged.empty());
}

TEST_CASE("a million rows reach a slow client with under 20 MB of growth" *
          doctest::test_suite("several connections")) {
  constexpr Long rows = 1'000'000;
  const DatabaseSettings settings = fresh_database();
  const Database db(settings);
  define(db, "CREATE TABLE item (id $ID, name TEXT)");
  db.sql(numbers(rows) + "INSERT INTO item (name) SELECT 'one of a million items, number ' || i FROM n").then().block();
  const Service service(settings.url);
  support::Client client(service.port, "127.0.0.1", 65536);
  REQUIRE(client.request("GET", "/items?count=20000").finished);
  const Long before = service.progress().resident_bytes;

  client.send_request("GET", "/items?count=1000000", {"Accept: application/x-ndjson"});
  REQUIRE(client.read_head().status == 200);
  Long received = 0;
  Long growth = 0;
  std::string tail;
  for (Long next_pause = 0; !client.finished();) {
    if (received >= next_pause) {
      Progress paused{};
      REQUIRE(eventually([&] {
        std::this_thread::sleep_for(50ms);
        const Long earlier = std::exchange(paused, service.progress()).rows_sent;
        return paused.rows_sent == earlier;
      }));
      CHECK(paused.rows_sent - received < rows / 4);
      growth = std::max(growth, paused.resident_bytes - before);
      next_pause += rows / 5;
    }
    const std::string piece = client.read_some();
    REQUIRE((!piece.empty() || client.finished()));
    for (std::size_t at = piece.find('\n'); at != std::string::npos; at = piece.find('\n', at + 1)) ++received;
    tail = tail.substr(tail.size() - std::min<std::size_t>(tail.size(), 100)).append(piece);
  }
  CHECK(received == rows);
  CHECK(tail.ends_with("number 1000000\"}\n"));
  CHECK(growth < 20'000'000);
}

}  // namespace
}  // namespace data_test
