#include "fixture.hpp"

namespace hub_test {

TEST_CASE("a stream with no cursor opens with the current id, and then carries live events only") {
  const Site site;
  publish(site.hub, "a", 1, 2);
  Browser browser = site.open("topic=a");
  CHECK(browser.head.header("Content-Type").starts_with("text/event-stream"));
  CHECK(browser.next() == "id");
  CHECK(browser.last_id == current_id(site.hub));
  CHECK(browser.last_id.starts_with("1-"));
  publish(site.hub, "a", 3, 4);
  CHECK(browser.read(2) == "3 4");
  CHECK(browser.last_id == current_id(site.hub));
}

TEST_CASE("a client that drops before its first event misses nothing") {
  const Site site;
  Browser first = site.open("topic=a");
  REQUIRE(first.next() == "id");
  first.client.reset();
  publish(site.hub, "a", 1, 2);
  Browser second = site.open("topic=a", first.last_id);
  publish(site.hub, "a", 3);
  CHECK(second.read(4) == "id 1 2 3");
}

TEST_CASE("one id resumes several topics, in the order of publishing") {
  const Site site;
  Browser first = site.open("topic=a&topic=b&topic=a");
  for (int n = 1; n <= 9; ++n) publish(site.hub, std::string(1, "abc"[n % 3]), n);
  CHECK(first.read(3) == "id 1 3");
  CHECK(site.open("topic=b&topic=a", first.last_id).read(5) == "id 4 6 7 9");
  CHECK(first.read(4) == "4 6 7 9");
}

TEST_CASE("a fresh page can give its cursor in the query, and a reconnect's header overrides it") {
  const Site site;
  publish(site.hub, "a", 1);
  const std::string query = "topic=a&lastEventId=" + current_id(site.hub);
  publish(site.hub, "a", 2, 3);
  Browser page = site.open(query);
  CHECK(page.read(2) == "id 2");
  CHECK(site.open(query, page.last_id).read(2) == "id 3");
}

TEST_CASE("an id that this hub never gave gets a reset, and then live events") {
  const Site site;
  publish(site.hub, "a", 1);
  const std::string own = current_id(site.hub);
  const hubs::Position head = *hubs::parse_id(own);
  for (const std::string& id : {current_id(Hub<int>(settings())), hubs::format_id({head.epoch, head.sequence + 1'000}),
                                "2" + own.substr(1), own + "-1", own + "99999999999999999999", std::string("17")}) {
    CAPTURE(id);
    Browser browser = site.open("topic=a", id);
    CHECK(browser.next() == "reset:unknown");
    // Were it to drop here, it would be reset again.
    CHECK(browser.last_id == id);
    publish(site.hub, "a", 2);
    CHECK(browser.read(2) == "id 2");
  }
}

TEST_CASE("an id is good for exactly as long as every later event of its topics is retained") {
  const Site site(keeping(3));
  publish(site.hub, "a", 1);
  const std::string id = current_id(site.hub);
  publish(site.hub, "a", 2, 4);
  CHECK(site.open("topic=a", id).read(4) == "id 2 3 4");
  publish(site.hub, "a", 5);
  Browser late = site.open("topic=a", id);
  publish(site.hub, "a", 6);
  CHECK(late.read(3) == "reset:expired id 6");
}

TEST_CASE("a busy topic does not reset a quiet topic's subscriber that missed nothing") {
  const Site site(keeping(3));
  Browser connected = site.open("topic=quiet");
  publish(site.hub, "quiet", 1);
  REQUIRE(connected.read(2) == "id 1");
  const std::string id = connected.last_id;
  publish(site.hub, "busy", 1, 20);
  SUBCASE("while connected") {
    publish(site.hub, "quiet", 2);
    CHECK(connected.next() == "2");
  }
  SUBCASE("while away") {
    connected.client.close();
    REQUIRE(support::eventually([&] { return site.hub.statistics().subscribers == 0; }));
    for (int n = 0; n < 20; ++n) publish(site.hub, "busy" + std::to_string(n), n);
    publish(site.hub, "quiet", 2);
    CHECK(site.open("topic=quiet", id).read(2) == "id 2");
  }
}

TEST_CASE("heartbeats carry the hub's current id, so a quiet cursor outlives what the hub forgets") {
  HubSettings forgetful = keeping(2);
  forgetful.max_idle_topics = 0;
  const Site site(forgetful, {.heartbeat = 5ms});
  Browser browser = site.open("topic=quiet");
  REQUIRE(browser.next() == "id");
  const std::string first_id = browser.last_id;
  for (int n = 0; n < 10; ++n) publish(site.hub, "busy" + std::to_string(n), n);
  const std::string head = current_id(site.hub);
  for (int beats = 0; browser.last_id != head && beats < 10'000; ++beats) REQUIRE(browser.next() == "heartbeat");
  browser.client.close();
  REQUIRE(support::eventually([&] { return site.hub.statistics().subscribers == 0; }));
  publish(site.hub, "quiet", 1);
  CHECK(site.open("topic=quiet", browser.last_id).read(2) == "id 1");
  CHECK(site.open("topic=quiet", first_id).next() == "reset:expired");
}

TEST_CASE("idle topics are dropped, without forgetting that a cursor may have missed their events") {
  HubSettings forgetful = keeping(2);
  forgetful.max_idle_topics = 5;
  const Site site(forgetful);
  const std::string id = current_id(site.hub);
  publish(site.hub, "a", 1);
  for (int n = 0; n < 30; ++n) {
    publish(site.hub, "written" + std::to_string(n), n);
    CHECK(site.open("topic=read" + std::to_string(n)).next() == "id");
  }
  REQUIRE(support::eventually([&] { return site.hub.statistics().subscribers == 0; }));
  CHECK(site.hub.statistics().topics == 2 + 5);
  CHECK(site.open("topic=a", id).next() == "reset:expired");
}

TEST_CASE("history is bounded by bytes") {
  HubSettings small = settings();
  small.max_bytes = 10'000;
  const Hub<std::string> hub(small);
  const std::string id = current_id(hub);
  for (int n = 0; n < 20; ++n) hub.publish("a", std::string(1'000, 'x')).block();
  current_id(hub);
  CHECK(hub.statistics().bytes <= 10'000);
  CHECK(hub.statistics().events >= 7);
  CHECK(hub.subscribe("a").after(id).events().block_first()->kind == HubEventKind::reset);

  hub.publish("b", std::string(10'000, 'y')).block();
  CHECK(hub.subscribe("b").from_history().values().block_first()->size() == 10'000);
  CHECK_THROWS_WITH(hub.publish("b", std::string(10'001, 'y')).block(), "an event can be at most 10000 bytes");
}

TEST_CASE("history is bounded by age, even if nothing more is published") {
  HubSettings brief = settings();
  brief.max_age = 20ms;
  const Site site(brief);
  const std::string id = current_id(site.hub);
  publish(site.hub, "a", 1, 3);
  CHECK(support::eventually([&] { return site.open("topic=a", id).next() == "reset:expired"; }));
  CHECK(support::eventually([&] { return site.hub.statistics().events == 0; }));
}

TEST_CASE("a stream can begin with the retained history, and does so again after a reset") {
  const Site site(keeping(3));
  const std::string old_id = current_id(site.hub);
  publish(site.hub, "a", 1, 5);
  Browser browser = site.open("topic=a&history");
  CHECK(browser.read(3) == "id 3 4");
  CHECK(site.open("topic=a&history", browser.last_id).read(2) == "id 5");
  CHECK(site.open("topic=a&history", old_id).read(5) == "reset:expired id 3 4 5");
}

TEST_CASE("a snapshot opens a stream and follows each reset, but not a resume") {
  Site site(keeping(2));
  site.state = 40;
  Browser first = site.open("topic=a&snapshot");
  CHECK(first.next() == "snapshot:40");
  site.state = 41;
  publish(site.hub, "a", 41);
  CHECK(site.open("topic=a&snapshot", first.last_id).read(2) == "id 41");
  site.state = 45;
  publish(site.hub, "a", 42, 45);
  Browser late = site.open("topic=a&snapshot", first.last_id);
  CHECK(late.read(2) == "reset:expired snapshot:45");
  CHECK(late.last_id == current_id(site.hub));
}

TEST_CASE("what is published while a snapshot loads follows it") {
  const Hub<int> hub(settings());
  const auto load = [hub] {
    hub.publish_and_forget("a", 2);
    return mono::just(1).delay_element(2ms);
  };
  const Consumer consumer(hub.subscribe("a").from_snapshot(load), unbounded);
  consumer.expect("1 2");
}

TEST_CASE("a snapshot may be of another type, be absent, or fail with a status") {
  const Hub<int> hub(settings());
  const auto load = [](const std::string& job) -> Mono<std::vector<int>> {
    if (job == "missing") return mono::error(ResponseStatusException(404));
    if (job == "new") return mono::empty();
    return mono::just(std::vector{1, 2}).delay_element(1ms);
  };
  const support::TestServer web(route().GET("/{job}", [=](const ServerRequest& request) {
    const std::string job = request.path_variable("job");
    return ServerResponse::ok().header("X-Job", job).body(hub.subscribe(job).from_snapshot([=] { return load(job); }));
  }));
  Browser running(web, "/running");
  CHECK(running.head.header("X-Job") == "running");
  CHECK(running.next() == "snapshot:[1,2]");
  CHECK(Browser(web, "/new").next() == "id");
  CHECK(web.get("/missing").status == 404);
  CHECK_THROWS_AS((void)hub.subscribe("a").from_snapshot([] { return 0.5; }).events(), IllegalStateError);
}

TEST_CASE("completing a topic ends its present and later streams with the end mark") {
  Site site;
  Browser present = site.open("topic=job");
  publish(site.hub, "job", 1, 2);
  site.hub.complete("job").block();
  CHECK(present.read(2) == "id 1");
  CHECK(site.open("topic=job", present.last_id).read(4) == "id 2 end finished");
  CHECK(present.read(3) == "2 end finished");
  CHECK(site.open("topic=job", present.last_id).head.status == 204);

  site.state = 2;
  CHECK(site.open("topic=job").read(2) == "id end");
  CHECK(site.open("topic=job&history").read(4) == "id 1 2 end");
  CHECK(site.open("topic=job&snapshot").read(2) == "snapshot:2 end");
  CHECK(site.open("topic=job", "foreign").read(3) == "reset:unknown id end");
  CHECK_THROWS_AS(site.hub.publish("job", 3).block(), TopicCompletedError);
  CHECK_NOTHROW(site.hub.complete("job").block());
}

TEST_CASE("a stream of several topics ends when the last is completed") {
  const Site site;
  Browser browser = site.open("topic=a&topic=b");
  site.hub.complete("a").block();
  publish(site.hub, "b", 1);
  CHECK(browser.read(2) == "id 1");
  site.hub.complete_and_forget("b");
  CHECK(browser.next() == "end");
}

TEST_CASE("completed topics are remembered within a bound of their own") {
  HubSettings forgetful = keeping(1);
  forgetful.max_idle_topics = 1;
  forgetful.max_completed_topics = 3;
  const Site site(forgetful);
  for (int n = 0; n < 10; ++n) site.hub.complete("job" + std::to_string(n)).block();
  for (int n = 0; n < 10; ++n) publish(site.hub, "other" + std::to_string(n), n);
  CHECK(site.hub.statistics().topics == 1 + 1 + 3);
  CHECK(site.open("topic=job7").read(2) == "id end");
  Browser forgotten = site.open("topic=job0");
  publish(site.hub, "job0", 1);
  CHECK(forgotten.read(2) == "id 1");
}

TEST_CASE("a server that stops sends no end mark, so that browsers come back") {
  auto site = std::make_unique<Site>();
  Browser browser = site->open("topic=a");
  REQUIRE(browser.next() == "id");
  site.reset();
  CHECK(browser.next() == "aborted");
}

TEST_CASE("a bad topic, or too many, is a 400") {
  HubSettings narrow = settings();
  narrow.max_topics_per_stream = 2;
  const Site site(narrow);
  for (const std::string& query : {std::string("x"), std::string("topic="), "topic=" + std::string(257, 'x'),
                                   std::string("topic=a&topic=b&topic=c")}) {
    CHECK(site.web.get("/?" + query).status == 400);
  }
  CHECK_THROWS_AS(site.hub.publish("", 1).block(), ResponseStatusException);
  CHECK(site.hub.statistics().topics == 0);
}

}  // namespace hub_test
