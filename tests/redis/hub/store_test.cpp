#include <hub/behaviour/fixture.hpp>
#include <redis/redis_server.hpp>
#include <support/captured_log.hpp>

#include <set>

sluice::HubSettings hub_test::settings() {
  static const redis_test::RedisServer server;
  static int hubs_made = 0;
  return {.url = server.url(), .name = "hub" + std::to_string(++hubs_made)};
}

namespace hub_test {
namespace {

using redis_test::RedisServer;

constexpr const char* events_key = "sluice:{events}:events";
constexpr const char* state_key = "sluice:{events}:state";

/// Waits until the hub has noticed that its connection is gone, so that a write is not lost on the old one.
std::string id_once_reconnected(const Hub<int>& hub) { return *hub.current_id().retry(2).block(); }

std::string retained(const Hub<int>& hub, std::string_view topic) {
  const std::string last = current_id(hub);
  std::string all;
  hub.subscribe(topic)
      .from_history()
      .events()
      .take_until([&](const HubEvent<int>& event) { return event.id == last; })
      .do_on_next([&](const HubEvent<int>& event) { all += " " + std::to_string(event.data.value_or(reset_signal)); })
      .block_last(1min);
  return all.substr(1);
}

template <class E>
bool fails_because(const Mono<void>& call) {
  try {
    call.block();
  } catch (const HubUnavailableError& failure) {
    return failure.cause.is<E>();
  }
  return false;
}

}  // namespace

TEST_CASE("any replica publishes, a browser resumes on any other, and history outlives them all") {
  const HubSettings shared = settings();
  std::string id;
  {
    const Site one(shared);
    const Site two(shared);
    Browser browser = one.open("topic=a");
    REQUIRE(browser.next() == "id");
    for (int n = 1; n <= 4; ++n) (n % 2 == 0 ? one : two).hub.publish("a", n).block();
    CHECK(browser.read(2) == "1 2");
    id = browser.last_id;
    CHECK(two.open("topic=a", id).read(3) == "id 3 4");
    two.hub.complete("a").block();
    CHECK_THROWS_AS(one.hub.publish("a", 5).block(), TopicCompletedError);
  }
  CHECK(Site(shared).open("topic=a", id).read(4) == "id 3 4 end");
}

TEST_CASE("a replica has two connections, however many subscribers it has") {
  const RedisServer server;
  const Site site({.url = server.url()}, {}, 2);
  std::vector<Browser> browsers;
  browsers.reserve(200);
  for (int n = 0; n < 200; ++n) browsers.push_back(site.open("topic=all&topic=" + std::to_string(n)));
  publish(site.hub, "all", 1);
  for (Browser& browser : browsers) CHECK(browser.read(2) == "id 1");
  CHECK(server.info("total_connections_received") == 2 + 1);
}

TEST_CASE("a publish succeeds only once Redis has the event, and those that wait go together, in order") {
  const RedisServer server;
  const Hub<int> hub({.url = server.url()});
  const std::string start = current_id(hub);
  server.run({"CLIENT", "PAUSE", 60'000, "WRITE"});
  std::atomic<int> stored = 0;
  for (int n = 0; n < 400; ++n) hub.publish("a", n).do_on_complete([&] { ++stored; }).subscribe();
  CHECK(server.run({"XLEN", events_key}).as_integer() == 0);
  CHECK(stored == 0);
  server.run({"CLIENT", "UNPAUSE"});
  REQUIRE(support::eventually([&] { return stored == 400; }));
  CHECK(server.run({"XLEN", events_key}).as_integer() == 400);
  CHECK(server.run({"LLEN", "sluice:{events}:batches"}).as_integer() <= 3);
  CHECK(hub.subscribe("a").after(start).values().take(400).collect_list().block() ==
        flux::range(0, 400).collect_list().block());
}

TEST_CASE("while Redis is away a publish fails, and a browser with a known id still resumes") {
  RedisServer server;
  const Site site({.url = server.url("?command_timeout_ms=1000")});
  const std::string id = *site.hub.current_id().retry(60).block();
  publish(site.hub, "a", 1);
  server.kill();
  CHECK(fails_because<redis::ConnectionError>(site.hub.publish("a", 2)));
  CHECK(site.open("topic=a", id).read(2) == "id 1");
}

TEST_CASE("a break that loses nothing resets nobody") {
  RedisServer server;
  const Site site({.url = server.url()});
  Browser browser = site.open("topic=a");
  publish(site.hub, "a", 1, 2);
  REQUIRE(browser.read(2) == "id 1");
  const std::string early_id = browser.last_id;

  SUBCASE("a dropped link") { CHECK(server.run({"CLIENT", "KILL", "TYPE", "normal"}).as_integer() == 2); }
  SUBCASE("forgotten scripts") { server.run({"SCRIPT", "FLUSH"}); }
  SUBCASE("a restart with its data") {
    server.run({"SAVE"});
    server.restart();
  }
  const Site newcomer({.url = server.url()});
  publish(newcomer.hub, "a", 3);
  id_once_reconnected(site.hub);
  publish(site.hub, "a", 4);
  CHECK(browser.read(3) == "2 3 4");
  CHECK(newcomer.open("topic=a", early_id).read(4) == "id 2 3 4");
}

TEST_CASE("when Redis loses everything, subscribers are reset and old ids are unknown") {
  RedisServer server;
  const Site site({.url = server.url()});
  Browser browser = site.open("topic=a");
  publish(site.hub, "a", 1, 2);
  REQUIRE(browser.read(3) == "id 1 2");
  const std::string old_id = browser.last_id;

  SUBCASE("by a restart") { server.restart(); }
  SUBCASE("by a flush") { server.run({"FLUSHALL"}); }
  SUBCASE("by evicting the stream") { server.run({"DEL", events_key}); }
  CHECK(browser.read(2) == "reset:expired id");
  id_once_reconnected(site.hub);
  publish(site.hub, "a", 3, 5);
  CHECK(browser.read(3) == "3 4 5");
  CHECK(site.open("topic=a&history", old_id).read(5) == "reset:unknown id 3 4 5");
}

TEST_CASE("after an older snapshot no id is reused, though no replica is left that saw the lost events") {
  RedisServer server;
  std::vector<std::string> ids;
  const auto publish_noting_ids = [&](const Hub<int>& hub, int first, int last) {
    for (int n = first; n <= last; ++n) {
      publish(hub, "a", n);
      ids.push_back(current_id(hub));
    }
  };
  publish_noting_ids(Hub<int>({.url = server.url()}), 1, 2);
  server.run({"SAVE"});
  // The same snapshot comes back twice.
  for (const int first : {3, 5}) {
    publish_noting_ids(Hub<int>({.url = server.url()}), first, first + 1);
    server.restart();
  }
  const Site site({.url = server.url()});
  publish_noting_ids(site.hub, 7, 9);
  CHECK(std::set(ids.begin(), ids.end()).size() == 9);
  for (int lost = 3; lost <= 6; ++lost) CHECK(site.open("topic=a", ids[lost - 1]).next() == "reset:unknown");
  CHECK(site.open("topic=a", ids[6]).read(3) == "id 8 9");
}

TEST_CASE("a replica that saw events which a snapshot lacks has every replica reset, even after newer ones") {
  RedisServer server;
  // Its user is not in the snapshot, which keeps it out until the newcomer has published.
  const redis::Command add_user{"ACL",    "SETUSER", "late",        "on",    ">pw",  "~sluice:*",
                                "+@read", "+@write", "+@scripting", "+info", "+time"};
  server.run(add_user);
  const Site witness({.url = "redis://late:pw@" + server.port.address() + std::string(RedisServer::patient)});
  Browser browser = witness.open("topic=a&history");
  publish(witness.hub, "a", 1);
  const std::string id_in_snapshot = current_id(witness.hub);
  server.run({"SAVE"});
  publish(witness.hub, "a", 2, 3);
  REQUIRE(browser.read(4) == "id 1 2 3");

  server.restart();
  const Site newcomer({.url = server.url()});
  publish(newcomer.hub, "a", 4, 7);
  Browser unaware = newcomer.open("topic=a&history");
  REQUIRE(unaware.read(6) == "id 1 4 5 6 7");
  server.run(add_user);
  CHECK(browser.read(6) == "reset:expired id 4 5 6 7");
  CHECK(unaware.read(6) == "reset:expired id 4 5 6 7");
  for (const Site* site : {&witness, &newcomer}) CHECK(site->open("topic=a", id_in_snapshot).next() == "reset:unknown");
}

TEST_CASE("keys that are put back without a restart get no id reused") {
  const RedisServer server;
  const Hub<int> hub({.url = server.url()});
  publish(hub, "a", 1);
  const std::string state = server.run({"DUMP", state_key}).as_string();
  const std::string events = server.run({"DUMP", events_key}).as_string();
  publish(hub, "a", 2);
  const std::string lost_id = current_id(hub);
  redis::Client(server.url())
      .transaction({{"RESTORE", state_key, 0, state, "REPLACE"}, {"RESTORE", events_key, 0, events, "REPLACE"}})
      .block();
  publish(hub, "a", 3);
  CHECK(current_id(hub) != lost_id);
  CHECK(retained(hub, "a") == "3");
}

TEST_CASE("Redis is trimmed to each of the hub's bounds, and a later replica knows what was dropped") {
  const RedisServer server;
  const HubSettings by_count{.url = server.url(), .name = "count", .max_events = 3};
  const Hub<int> hubs[] = {Hub<int>(by_count), Hub<int>({.url = server.url(), .name = "bytes", .max_bytes = 100}),
                           Hub<int>({.url = server.url(), .name = "age", .max_age = 1ms})};
  const std::string old_id = current_id(hubs[0]);
  hubs[0].complete("job").block();
  for (const Hub<int>& hub : hubs) publish(hub, "a", 1, 9);
  for (const auto& kept : {std::pair("count", 3), std::pair("bytes", 3), std::pair("age", 0)}) {
    const std::string key = std::string("sluice:{") + kept.first + "}:events";
    CHECK(support::eventually([&] {
      std::this_thread::sleep_for(20ms);
      return server.run({"XLEN", key}).as_integer() == kept.second;
    }));
  }
  const Site later(by_count);
  CHECK(later.open("topic=a&history", old_id).read(5) == "reset:expired id 7 8 9");
  CHECK(later.open("topic=job").read(2) == "id end");

  // Those events have now been in Redis for seconds, and a replica that loads them goes by that.
  const Hub<int> stricter({.url = server.url(), .name = "count", .max_age = 1s});
  current_id(stricter);
  CHECK(stricter.statistics().events == 0);
}

TEST_CASE("a history in a newer format is refused, and left as it is") {
  const support::CapturedLog log;
  const RedisServer server;
  publish(Hub<int>({.url = server.url()}), "a", 1);
  CHECK(server.run({"HGET", state_key, "format"}).as_string() == "1");
  const Hub<int> running({.url = server.url()});
  current_id(running);
  redis::Client(server.url())
      .transaction({{"HSET", state_key, "format", 2}, {"XADD", events_key, "2-0", "format", 2}})
      .block();
  CHECK(support::eventually([&] { return log.contains("has format 2, and this program knows only format 1"); }));
  CHECK(fails_because<redis::HubFormatError>(running.publish("a", 2)));
  CHECK(fails_because<redis::HubFormatError>(Hub<int>({.url = server.url()}).current_id().then()));
  CHECK(server.run({"XLEN", events_key}).as_integer() == 2);
}

TEST_CASE("a full Redis refuses new events, and keeps and serves the old") {
  const RedisServer server;
  const Hub<int> hub({.url = server.url()});
  publish(hub, "a", 1);
  server.run({"CONFIG", "SET", "maxmemory", 1});
  CHECK(fails_because<redis::CommandError>(hub.publish("a", 2)));
  CHECK(retained(Hub<int>({.url = server.url()}), "a") == "1");
  server.run({"CONFIG", "SET", "maxmemory", 0});
  publish(hub, "a", 3);
  CHECK(retained(hub, "a") == "1 3");
}

}  // namespace hub_test
