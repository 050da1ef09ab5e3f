#include "fixture.hpp"

#include <random>
#include <thread>

namespace hub_test {
namespace {

constexpr int churn_clients = 200;
constexpr int churn_readers = 4;
constexpr int churn_publishers = 3;
constexpr int churn_rounds = 40;
constexpr int churn_batch = 3;

/// A browser that loses its connection at random, with events in flight, and comes back with its last id.
struct Dropper {
  /// Reads until it has seen `count` events or the end.
  void read_up_to(std::size_t count, const Site& site, std::mt19937& random) {
    // Of each two events, one is on topic 0.
    if (query == "topic=0") count = count / 2;
    while (!ended && seen.size() < count) {
      if (!browser) browser.emplace(site.open(query, id));
      const std::string frame = browser->next();
      id = browser->last_id;
      ended = frame == "end" || frame == "aborted" || frame == "finished";
      if (frame != "id" && frame != "end" && frame != "heartbeat") seen.push_back(frame);
      if (random() % 60 != 0) continue;
      if (random() % 2 == 0) browser->client.reset();
      browser.reset();
      ++drops;
    }
  }

  std::string query;
  std::optional<Browser> browser;
  std::string id;
  std::vector<std::string> seen;
  int drops = 0;
  bool ended = false;
};

}  // namespace

TEST_CASE("200 clients that drop at random and resume each see exactly the published sequence") {
  const Site site(settings(), {}, 2);
  std::vector<Dropper> clients(churn_clients);
  for (std::size_t n = 0; n < clients.size(); ++n) {
    clients[n].query = n % 4 == 1 ? "topic=0" : "topic=0&topic=1";
    Browser& browser = clients[n].browser.emplace(site.open(clients[n].query));
    REQUIRE(browser.next() == "id");
    clients[n].id = browser.last_id;
    if (n % 10 == 0) clients[n].browser.reset();
  }

  // Publishers stay a little ahead of one reader, so that clients keep crossing from replay to the live feed.
  constexpr std::size_t per_round = std::size_t{churn_publishers} * churn_batch;
  std::atomic<int> round_being_read = 0;
  std::vector<std::jthread> readers;
  readers.reserve(churn_readers);
  for (int reader = 0; reader < churn_readers; ++reader) {
    readers.emplace_back([&, reader] {
      std::mt19937 random(reader);
      for (int round = 1; round <= churn_rounds + 1; ++round) {
        if (reader == 0) round_being_read = round;
        for (int n = reader; n < churn_clients; n += churn_readers)
          clients[n].read_up_to(round * per_round, site, random);
      }
    });
  }
  std::vector<std::jthread> publishers;
  publishers.reserve(churn_publishers);
  for (int publisher = 0; publisher < churn_publishers; ++publisher) {
    publishers.emplace_back([&, publisher] {
      for (int n = 0; n < churn_rounds * churn_batch; ++n) {
        support::eventually([&] { return n < round_being_read * churn_batch + publisher; });
        site.hub.publish(std::to_string(n % 2), publisher * 1'000 + n).block();
        site.hub.publish_and_forget("unwatched", -1);
      }
    });
  }
  publishers.clear();
  site.hub.complete("0").block();
  site.hub.complete("1").block();
  readers.clear();

  const auto published = *site.hub.subscribe({"0", "1"}).from_history().values().collect_list().block();
  REQUIRE(published.size() == churn_rounds * per_round);
  std::vector<std::string> expected;
  std::vector<std::string> expected_on_0;
  std::vector<int> next_of(churn_publishers);
  for (const int value : published) {
    CHECK(value % 1'000 == next_of[value / 1'000]++);
    expected.push_back(std::to_string(value));
    if (value % 2 == 0) expected_on_0.push_back(expected.back());
  }
  int drops = 0;
  for (const Dropper& client : clients) {
    CHECK(client.seen == (client.query == "topic=0" ? expected_on_0 : expected));
    CHECK(client.id == "sluice-end");
    drops += client.drops;
  }
  CHECK(drops > 3 * churn_clients);
}

TEST_CASE("on a history that is far too short, a subscriber skips only where it is told of a reset") {
  const Hub<int> hub(keeping(3));
  constexpr int last = 2'000;
  const auto events = hub.subscribe({"0", "1"}).after(current_id(hub)).events().collect_list();
  const std::jthread publisher([hub] {
    support::eventually([&] { return hub.statistics().subscribers == 1; });
    for (int n = 1; n <= last; ++n) hub.publish(std::to_string(n % 2), n).block();
    hub.complete("0").block();
    hub.complete("1").block();
  });
  int previous = 0;
  bool was_reset = false;
  for (const auto all = events.block(); const HubEvent<int>& event : *all) {
    if (event.data) CHECK((was_reset ? *event.data > previous : *event.data == previous + 1));
    was_reset = !event.data;
    previous = event.data.value_or(previous);
  }
  CHECK((was_reset || previous == last));
}

}  // namespace hub_test
