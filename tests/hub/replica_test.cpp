#include "behaviour/fixture.hpp"

#include <sluice/web/hub/history.hpp>
#include <support/captured_log.hpp>

// What a shared store can do to a replica: lag, start late, change epoch, lose data, fail.
namespace hub_test {
namespace {

/// A store whose replica is fed by the test.
class ScriptedStore final : public hubs::Store {
 public:
  static inline ScriptedStore* opened = nullptr;

  static HubSettings chosen() {
    hubs::register_store("scripted", [](const HubSettings&, std::shared_ptr<hubs::Replica> replica) {
      auto store = std::make_unique<ScriptedStore>();
      store->replica = std::move(replica);
      opened = store.get();
      return std::unique_ptr<Store>(std::move(store));
    });
    return {.url = " Scripted://anywhere"};
  }

  /// Feeds event `sequence` of topic `a`.
  void feed(std::uint64_t epoch, std::uint64_t sequence, Duration age = {}) {
    replica->append({epoch, sequence}, {.topic = "a", .data = std::to_string(sequence)}, age);
  }

  /// Lets every waiting and later `catch_up` give this.
  void reach(hubs::Position position) {
    const std::lock_guard lock(mutex_);
    head_ = position;
  }

  Mono<void> append(const hubs::Record& /*record*/) override { return mono::error(Error("connection refused")); }

  Mono<hubs::Position> catch_up() override {
    ++asked;
    if (failing) return mono::error(Error("connection refused"));
    const std::lock_guard lock(mutex_);
    if (head_) return mono::just(*head_);
    return mono::delay(1ms).flat_map([this](std::int64_t) { return catch_up(); });
  }

  std::shared_ptr<hubs::Replica> replica;
  std::atomic<int> asked = 0;
  std::atomic<bool> failing = false;

 private:
  std::mutex mutex_;
  std::optional<hubs::Position> head_;
};

struct ScriptedSite : Site {
  ScriptedSite() : Site(ScriptedStore::chosen()) {}
  ScriptedStore& store = *ScriptedStore::opened;
};

struct CountingInbox final : hubs::Inbox {
  void notify() noexcept override { ++notices; }
  int notices = 0;
};

}  // namespace

TEST_CASE("a replica that lags behind a cursor, or has not started, waits for the store instead of resetting") {
  ScriptedSite site;
  bool started = false;
  SUBCASE("lagging") { started = true; }
  SUBCASE("not started") {}
  if (started) site.store.replica->restart({7, 0});
  const std::jthread feeder([&] {
    support::eventually([&] { return site.store.asked > 0; });
    if (!started) site.store.replica->restart({7, 0});
    for (const int sequence : {10, 20, 30}) site.store.feed(7, sequence);
    site.store.reach({7, 30});
  });
  CHECK(site.open("topic=a", "1-7-20").read(2) == "id 30");
}

TEST_CASE("the head waits for the first id, so that a stream is never open with nothing to resume from") {
  ScriptedSite site;
  site.store.replica->restart({7, 0});
  support::Client client = site.web.send("GET", "/?topic=a");
  REQUIRE(support::eventually([&] { return site.store.asked > 2; }));
  CHECK(!client.has_input());
  site.store.reach({7, 0});
  CHECK(client.read_head().status == 200);
  CHECK(client.read_event() == "id: 1-7-0");
}

TEST_CASE("ids stay good across a change of epoch, up to where the store went on from") {
  ScriptedSite site;
  site.store.replica->restart({7, 0});
  site.store.reach({7, 0});
  Browser present = site.open("topic=a");
  site.store.feed(7, 1);
  site.store.feed(8, 2);
  site.store.feed(8, 3);
  site.store.reach({8, 3});
  CHECK(present.read(4) == "id 1 2 3");
  CHECK(present.last_id == "1-8-3");
  CHECK(site.open("topic=a", "1-7-1").read(3) == "id 2 3");
  CHECK(site.open("topic=a", "1-7-2").next() == "reset:unknown");
  CHECK(site.open("topic=a", "1-8-1").next() == "reset:unknown");
  CHECK_THROWS_AS(site.store.feed(8, 3), IllegalStateError);
}

TEST_CASE("when the store has lost data every subscriber is reset, and lower sequences are delivered") {
  ScriptedSite site;
  site.store.replica->restart({7, 0});
  site.store.reach({7, 0});
  Browser present = site.open("topic=a");
  Browser quiet = site.open("topic=b");
  site.store.feed(7, 50);
  REQUIRE(present.read(2) == "id 50");
  site.store.reach({9, 4});
  site.store.replica->restart({9, 4}, {"b"});
  CHECK(present.read(2) == "reset:expired id");
  site.store.feed(9, 5);
  CHECK(present.next() == "5");
  CHECK(quiet.read(4) == "id reset:expired id end");
  CHECK(site.open("topic=a", "1-7-50").next() == "reset:unknown");
  CHECK(site.open("topic=a", "1-9-3").next() == "reset:expired");
}

TEST_CASE("an event's age counts from when the store took it") {
  ScriptedSite site;
  site.store.replica->restart({7, 0});
  site.store.feed(7, 1, 2h);
  site.store.feed(7, 2, 1min);
  site.store.reach({7, 2});
  CHECK(site.open("topic=a&history").read(2) == "id 2");
}

TEST_CASE("while the store is down browsers are told to retry, known ids still resume, and the log says so once") {
  const support::CapturedLog log;
  ScriptedSite site;
  site.store.replica->restart({7, 0});
  site.store.feed(7, 1);
  site.store.failing = true;
  CHECK(site.open("topic=a").next().starts_with("retry: "));
  CHECK(site.web.get("/?topic=a").status == 503);
  CHECK(site.open("topic=a", "1-7-0").read(2) == "id 1");
  CHECK_THROWS_AS(site.hub.publish("a", 2).block(), HubUnavailableError);
  CHECK(log.text() == "an event hub's store is failing: connection refused\n");
}

TEST_CASE("news crosses to a worker once for any number of events, and only for its own topics") {
  hubs::History history({});
  history.restart({7, 0}, {});
  CountingInbox interested;
  CountingInbox elsewhere;
  hubs::Tap on_a;
  hubs::Tap on_b;
  on_a.inbox = &interested;
  on_b.inbox = &elsewhere;
  history.attach(on_a, "a");
  history.attach(on_b, "b");
  for (std::uint64_t sequence = 1; sequence <= 10; ++sequence) history.append({7, sequence}, {"a", "", "x"}, {});
  CHECK(interested.notices == 1);
  CHECK(elsewhere.notices == 0);
  std::vector<hubs::Tap*> changed;
  history.collect(interested, changed);
  CHECK(changed == std::vector{&on_a});
  CHECK(on_a.window.end() == 10);
}

TEST_CASE("events that are published together reach a client in one chunk") {
  const Hub<int> hub;
  const support::TestServer web(route().GET("/", [hub] { return hub.subscribe("a"); }).POST("/", [hub] {
    for (int n = 0; n < 10; ++n) hub.publish_and_forget("a", n);
  }));
  Browser browser(web, "/");
  REQUIRE(browser.client.read_some().starts_with("id: "));
  web.post("/", "");
  CHECK(browser.client.read_some().ends_with("data: 9\n\n"));
}

TEST_CASE("a burst far larger than one write, or than a worker's window, arrives whole") {
  const Hub<std::string> hub;
  const auto text = [](int n) { return std::to_string(n) + std::string(n, '.'); };
  const support::TestServer web(route().GET("/", [hub] { return hub.subscribe("a"); }).POST("/", [=] {
    for (int n = 0; n < 2'000; ++n) hub.publish_and_forget("a", text(n));
  }));
  Browser browser(web, "/");
  REQUIRE(browser.next() == "id");
  web.post("/", "");
  for (int n = 0; n < 2'000; ++n) REQUIRE(browser.next() == text(n));
}

TEST_CASE("OpenAPI describes a hub's route as an event stream") {
  const Hub<int> hub;
  const support::TestServer web(route().GET("/", [hub] { return hub.subscribe("a"); }).openapi("/api", {.title = "x"}));
  CHECK(web.get("/api").body_has("text/event-stream"));
}

TEST_CASE("settings that cannot work are refused, without showing a password") {
  CHECK_THROWS_WITH(Hub<int>({.url = "kafka://user:secret@host"}),
                    "this program has no hub store for \"kafka\" URLs; the one for Redis comes with sluice::redis");
  CHECK_THROWS_AS(Hub<int>({.url = "localhost:6379"}), std::invalid_argument);
  CHECK_THROWS_AS(Hub<int>({.max_events = 0}), std::invalid_argument);
}

}  // namespace hub_test
