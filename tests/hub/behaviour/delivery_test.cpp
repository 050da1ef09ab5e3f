#include "fixture.hpp"

#include <support/captured_log.hpp>

namespace hub_test {

/// Counts how often it is written and read as JSON.
struct Tallied {
  int n;
  static inline std::atomic<int> writes = 0;
  static inline std::atomic<int> reads = 0;
};

}  // namespace hub_test

template <>
struct sluice::json::Mapping<hub_test::Tallied> {
  static int to_json(const hub_test::Tallied& value) {
    ++hub_test::Tallied::writes;
    return value.n;
  }
  static hub_test::Tallied from_json(int n) {
    ++hub_test::Tallied::reads;
    return {n};
  }
};

namespace hub_test {

TEST_CASE("a typed consumer gets each event's value, topic, name and id") {
  const Hub<std::vector<std::string>> hub(settings());
  const std::string start = current_id(hub);
  hub.publish("a", {"x", "y\n"}).block();
  hub.publish("b", {"z"}, "added").block();
  const auto events = *hub.subscribe({"a", "b"}).after(start).events().take(2).collect_list().block();
  CHECK(events[0].data == std::vector<std::string>{"x", "y\n"});
  CHECK(events[0].topic == "a");
  CHECK(events[1].kind == HubEventKind::event);
  CHECK(events[1].name == "added");
  CHECK(events[1].id == current_id(hub));
  CHECK(hub.subscribe({"a", "b"}).after(events[0].id).values().block_first()->front() == "z");
  CHECK_THROWS_AS(hub.subscribe("a").after("foreign").values().block_first(), MissedEventsError);
}

TEST_CASE("text stays text: it cannot add fields or frames, and a typed consumer gets it unchanged") {
  const Hub<std::string> hub(settings());
  const support::TestServer web(route().GET("/", [hub] { return hub.subscribe("a"); }));
  Browser browser(web, "/");
  const std::string text = "one\r\n\nid: 5\revent: reset";
  hub.publish("a", text, "said").block();
  hub.publish("a", "").block();
  CHECK(browser.read(3) == "id said:one\n\nid: 5\nevent: reset ");
  CHECK(hub.subscribe("a").from_history().values().block_first() == text);
  for (const char* name : {"reset", "snapshot", "failure", "a\nb"}) {
    CHECK_THROWS_AS(hub.publish("a", "x", name).block(), std::invalid_argument);
  }
}

TEST_CASE("an event is encoded once and decoded once, whatever the number of subscribers") {
  const Hub<Tallied> hub(settings());
  const support::TestServer web(
      route().GET("/", [hub] { return hub.subscribe("a").filter([](const Tallied& value) { return value.n > 0; }); }));
  std::vector<Browser> browsers;
  browsers.reserve(20);
  for (int n = 0; n < 20; ++n) browsers.emplace_back(web, "/");
  Tallied::writes = Tallied::reads = 0;
  hub.publish("a", {7}).block();
  for (Browser& browser : browsers) CHECK(browser.read(2) == "id 7");
  CHECK(Tallied::writes == 1);
  CHECK(Tallied::reads == 1);
}

TEST_CASE("each subscriber has its own filter, in replay as well as live") {
  const Site site;
  Browser all = site.open("topic=a");
  Browser even = site.open("topic=a&even");
  publish(site.hub, "a", 1, 6);
  CHECK(all.read(7) == "id 1 2 3 4 5 6");
  CHECK(even.read(2) == "id 2");
  CHECK(site.open("topic=a&even", even.last_id).read(3) == "id 4 6");
  const auto twice = site.hub.subscribe("a").filter([](int n) { return n > 2; }).filter([](int n) { return n < 4; });
  site.hub.complete("a").block();
  Consumer(twice.from_history(), unbounded).expect("3 complete");
}

TEST_CASE("a filter that throws fails only its own stream") {
  const Hub<int> hub(settings());
  const Consumer failing(hub.subscribe("a").filter([](int) -> bool { throw std::runtime_error("no"); }), unbounded);
  const Consumer neighbour(hub.subscribe("a"), unbounded);
  publish(hub, "a", 1, 2);
  failing.expect("error(no)");
  neighbour.expect("1 2");
}

TEST_CASE("a slow subscriber catches up from the history, and is reset once it has fallen off the end") {
  const Hub<int> hub(keeping(4));
  const Consumer slow(hub.subscribe("a"), 1);
  publish(hub, "a", 1, 4);
  slow.expect("1");
  slow.request(2);
  slow.expect("1 2 3");
  publish(hub, "a", 5, 30);
  CHECK(hub.statistics().events == 4);
  const Consumer neighbour(hub.subscribe("a"), unbounded);
  publish(hub, "a", 31);
  neighbour.expect("31");
  slow.request(unbounded);
  slow.expect("1 2 3 -1");
  publish(hub, "a", 32);
  slow.expect("1 2 3 -1 32");
}

TEST_CASE("a replay that has not begun is reset only if it misses what was published after it subscribed") {
  const Hub<int> hub(keeping(4));
  publish(hub, "a", 1, 4);
  const Consumer prompt(hub.subscribe("a").from_history(), 0);
  const Consumer late(hub.subscribe("a").from_history(), 0);
  const Consumer begun(hub.subscribe("a").from_history(), 1);
  begun.expect("1");
  publish(hub, "a", 5, 6);
  prompt.request(unbounded);
  prompt.expect("3 4 5 6");
  begun.request(unbounded);
  begun.expect("1 -1 3 4 5 6");
  publish(hub, "a", 7, 9);
  late.request(unbounded);
  late.expect("-1 6 7 8 9");
}

TEST_CASE("a client that stops reading holds back neither the publisher nor its neighbour, and is then reset") {
  const Hub<std::string> hub(keeping(8));
  const support::TestServer web(route().GET("/", [hub] { return hub.subscribe("a"); }));
  Browser stalled(web, "/", {}, 4096);
  Browser neighbour(web, "/");
  REQUIRE(neighbour.next() == "id");
  const auto text = [](int n) { return std::to_string(n) + std::string(65'536, '.'); };
  for (int n = 0; n < 200; ++n) {
    hub.publish("a", text(n)).block();
    REQUIRE(neighbour.next() == text(n));
  }
  REQUIRE(stalled.next() == "id");
  int received = 0;
  std::string frame;
  while (received < 200 && (frame = stalled.next()) == text(received)) ++received;
  CHECK(frame.substr(0, 20) == "reset:expired");
}

TEST_CASE("a stream ends with its last event even if no more is requested") {
  const Hub<int> hub(settings());
  const Consumer consumer(hub.subscribe("a"), 2);
  publish(hub, "a", 1, 2);
  hub.complete("a").block();
  consumer.expect("1 2 complete");
}

TEST_CASE("latest-only skips to each topic's latest wanted event, and is reset only if that is gone") {
  const Site site(keeping(5));
  const std::string id = current_id(site.hub);
  publish(site.hub, "a", 1, 10);
  publish(site.hub, "b", 21, 23);
  publish(site.hub, "a", 11);
  Browser browser = site.open("topic=a&topic=b&latest", id);
  CHECK(browser.read(2) == "id 23");
  CHECK(site.open("topic=a&topic=b&latest", browser.last_id).read(2) == "id 11");
  CHECK(site.open("topic=a&topic=b&latest&even", id).read(3) == "id 10 22");
  CHECK(site.open("topic=a&latest&history").read(2) == "id 11");
  publish(site.hub, "b", 24);
  CHECK(site.open("topic=a&latest&even", id).read(2) == "id reset:expired");
  CHECK(browser.read(2) == "11 24");
}

TEST_CASE("a slow latest-only subscriber gets the latest when it next asks") {
  const Hub<int> hub(keeping(2));
  const Consumer slow(hub.subscribe("a").latest_only(), 1);
  publish(hub, "a", 1);
  slow.expect("1");
  publish(hub, "a", 2, 20);
  slow.request(5);
  slow.expect("1 20");
}

TEST_CASE("publishing is lazy, and a Mono that is never subscribed is reported once") {
  const support::CapturedLog log;
  const Hub<int> hub(settings());
  const Consumer consumer(hub.subscribe("a"), unbounded);
  const Mono<void> later = hub.publish("a", 1);
  for (int n = 0; n < 2; ++n) (void)hub.publish("a", 99);
  for (int n = 2; n <= 4; ++n) hub.publish_and_forget("a", n);
  consumer.expect("2 3 4");
  later.block();
  consumer.expect("2 3 4 1");
  CHECK(log.contains("publish (delivery_test.cpp:"));
  CHECK(log.text().find("never subscribed") == log.text().rfind("never subscribed"));
}

TEST_CASE("a failure of publish_and_forget is logged") {
  const support::CapturedLog log;
  const Hub<int> hub(settings());
  hub.complete("a").block();
  hub.publish_and_forget("a", 1);
  CHECK(support::eventually([&] { return log.contains("this topic has been completed"); }));
}

TEST_CASE("a subscriber may publish to its own topic") {
  const auto counting = [] {
    const Hub<int> hub(settings());
    hub.publish("a", 1).block();
    return hub.subscribe("a").from_history().values().do_on_next([hub](int n) { hub.publish_and_forget("a", n + 1); });
  };
  CHECK(counting().take(50).block_last() == 50);
}

}  // namespace hub_test
