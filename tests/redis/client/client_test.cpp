#include <doctest/doctest.h>

#include <redis/redis_server.hpp>
#include <support/captured_log.hpp>
#include <support/recorder.hpp>
#include <support/test_server.hpp>

#include <atomic>
#include <csignal>
#include <thread>

namespace redis_test {

using namespace sluice;
using namespace std::chrono_literals;
using redis::Client;
using redis::Reply;

struct Session {
  std::string user;
  int visits;

  bool operator==(const Session&) const = default;
};

namespace {

/// Starts a stream of numbers, and notes its signals.
class Started {
 public:
  explicit Started(const Flux<int>& numbers, Demand demand = unbounded)
      : recorder(std::make_shared<support::Recorder>(demand)) {
    numbers.subscribe(recorder);
  }
  explicit Started(const Mono<Reply>& reply)
      : Started(reply.map([](const Reply& number) { return static_cast<int>(number.as_integer()); }).flux()) {}
  Started(const Started&) = delete;
  ~Started() { recorder->subscription()->cancel(); }

  /// All its signals, once they have `part` in them or it has ended.
  std::string until(const std::string& part = "complete") const {
    support::eventually([&] { return has(part) || has("error(") || has("complete"); });
    return recorder->signals();
  }

  bool has(const std::string& part) const { return recorder->signals().contains(part); }

  const std::shared_ptr<support::Recorder> recorder;
};

template <class E, class T>
E failure_of(const Mono<T>& mono) {
  try {
    mono.block();
  } catch (const E& failure) {
    return failure;
  }
  throw std::logic_error("it did not fail");
}

void await_figure(const RedisServer& server, const std::string& name, long value) {
  REQUIRE(support::eventually([&] { return server.info(name) == value; }));
}

}  // namespace

TEST_CASE("a command is sent at each subscription, and gives a typed reply") {
  const RedisServer server;
  const Client client(server.url());
  const Mono<Reply> count = client.command({"INCRBY", "n", 5});
  CHECK(client.command({"GET", "n"}).block()->is_nil());
  CHECK(count.block()->as_integer() == 5);
  CHECK(count.block()->as_integer() == 10);
  CHECK(client.command({"GET", "n"}).block()->as_integer() == 10);
  CHECK(client.command({"INCRBYFLOAT", "n", 0.1}).block()->as_double() == 10.1);

  const Reply both = *client.command({"MGET", "n", "missing"}).block();
  CHECK(both[0].as_string() == "10.1");
  CHECK_THROWS_WITH_AS(both[1].as_string(), "Redis replied with nil, not a string", redis::ReplyTypeError);
  CHECK_THROWS_AS(both[0].as_integer(), redis::ReplyTypeError);
  CHECK_THROWS_AS(both[2], redis::ReplyTypeError);
  CHECK(failure_of<redis::CommandError>(client.command({"LPUSH", "n", 1})).code() == "WRONGTYPE");
  CHECK(client.command({"PING"}).block()->as_string() == "PONG");
}

TEST_CASE("keys and values are any bytes, of any size") {
  const RedisServer server;
  const Client client(server.url());
  const std::string key("a b\r\nFLUSHALL\r\n\0%s", 18);
  // NOLINTNEXTLINE(bugprone-string-constructor): it is meant to be large
  std::string large(20'000'000, '\0');
  large.replace(12'345'678, key.size(), key);
  for (const std::string& value : {std::string(), key, large}) {
    client.set(key, value).block();
    CHECK((client.get(key).block() == value));
  }
  CHECK(*client.remove(key).block());
  CHECK_FALSE(*client.remove(key).block());
}

TEST_CASE("a struct is stored as JSON, with or without an expiry") {
  const RedisServer server;
  const Client client(server.url());
  client.set("s", Session{"ada", 2}, 1h).block();
  CHECK(client.get<Session>("s").block() == Session{"ada", 2});
  CHECK(client.get("s").block() == R"({"user":"ada","visits":2})");
  CHECK(server.run({"TTL", "s"}).as_integer() > 3'000);
  CHECK_THROWS_AS(client.get<int>("s").block(), json::ParseError);
  client.set("s", "plain").block();
  CHECK(server.run({"TTL", "s"}).as_integer() == -1);
  client.set("s", 1, 1us).block();
  CHECK(support::eventually([&] { return !client.get<int>("s").block(); }));
  CHECK_THROWS_AS(client.set("s", 1, 0s).block(), std::invalid_argument);
}

TEST_CASE("a transaction gives each reply, or runs nothing") {
  const RedisServer server;
  const Client client(server.url());
  const Reply replies = *client.transaction({{"INCR", "n"}, {"LPUSH", "n", 1}, {"INCR", "n"}}).block();
  CHECK_THROWS_AS(replies[1].as_integer(), redis::CommandError);
  CHECK(replies[2].as_integer() == 2);
  CHECK(failure_of<redis::CommandError>(client.transaction({{"INCR", "n"}, {"GET"}})).code() == "ERR");
  CHECK(client.get<int>("n").block() == 2);
}

TEST_CASE("a command that would change the shared connection is refused, and a blocking one holds up no other") {
  const RedisServer server;
  const Client client(server.url());
  for (const redis::Command& command :
       std::vector<redis::Command>{{}, {"multi"}, {"Select", 1}, {"SUBSCRIBE", "a"}, {"client", "reply", "off"}}) {
    CHECK_THROWS_AS(client.command(command).block(), std::invalid_argument);
    CHECK_THROWS_AS(client.transaction({command}).block(), std::invalid_argument);
  }
  const Started popped(
      client.with_timeout(forever).command({"blpop", "jobs", 0}).map([](const Reply& job) { return job[1]; }));
  await_figure(server, "blocked_clients", 1);
  client.command({"RPUSH", "jobs", 7}).block();
  CHECK(popped.until() == "subscribe 7 complete");
}

TEST_CASE("handlers and threads share one connection, and each thread's commands keep their order") {
  const RedisServer server;
  std::optional<Client> client(
      std::in_place, "redis://localhost:" + std::to_string(server.port.number()) + std::string(RedisServer::patient));
  {
    const support::TestServer web(route().GET("/", [shared = *client] { return shared.get<Session>("s"); }), {}, 2);
    CHECK(web.get("/").status == 404);
    client->set("s", Session{"ada", 2}).block();
    std::vector<std::jthread> threads(4);
    for (int key = 0; key < 4; ++key) {
      threads[key] = std::jthread([&, key] {
        const auto in_order = [&](int n) {
          return client->command({"INCR", key}).filter([n](const Reply& count) { return count.as_integer() == n; });
        };
        CHECK(flux::range(1, 500).flat_map(in_order).collect_list().block()->size() == 500);
        CHECK(web.get("/").body == R"({"user":"ada","visits":2})");
      });
    }
  }
  CHECK(server.info("total_connections_received") == 2);

  const Mono<std::string> last_handle = client->get("0");
  client.reset();
  CHECK(last_handle.block() == "500");
}

TEST_CASE("connections close with the last handle") {
  const RedisServer server;
  {
    const Client client(server.url());
    client.command({"PING"}).block();
    await_figure(server, "connected_clients", 2);
  }
  await_figure(server, "connected_clients", 1);
}

TEST_CASE("the URL's user, password and database are used on every connection, and the password is never shown") {
  const support::CapturedLog log;
  const RedisServer server;
  const auto as = [&](const std::string& credentials, const std::string& database = "0") {
    return Client("redis://" + credentials + server.port.address() + "/" + database +
                  std::string(RedisServer::patient));
  };
  server.run({"ACL", "SETUSER", "ada", "on", ">ada@secret", "~*", "+get", "+set", "+select"});
  server.run({"CONFIG", "SET", "requirepass", "main-secret"});
  const Client ada = as("ada:ada%40secret@", "3");
  ada.set("k", "in 3").block();
  CHECK(failure_of<redis::CommandError>(ada.remove("k")).code() == "NOPERM");
  CHECK(as(":main-secret@", "3").get("k").block() == "in 3");
  CHECK_FALSE(as(":main-secret@").get("k").block());

  CHECK(as(":main-secret@").command({"CLIENT", "KILL", "USER", "ada"}).block()->as_integer() == 1);
  CHECK(ada.get("k").retry(1).block() == "in 3");

  for (const char* credentials : {"", ":wrong-secret@", "ada:main-secret@"}) {
    logging::info(failure_of<redis::AuthenticationError>(as(credentials).get("k")).what());
  }
  CHECK_THROWS_WITH_AS(as(":main-secret@", "99").get("k").block(), doctest::Contains("DB index"),
                       redis::ConnectionError);
  CHECK(log.contains("it refused the user and password"));
  CHECK_FALSE(log.contains("secret"));
}

TEST_CASE("commands wait for Redis to come back, within a time-out and a bound") {
  const support::CapturedLog log;
  RedisServer server;
  server.kill();
  const Client client(server.url(), {.max_waiting = 2});
  CHECK_FALSE(failure_of<redis::ConnectionError>(client.with_timeout(50ms).command({"INCR", "n"})).may_have_run);
  const Started first(client.command({"INCR", "n"}));
  const Started second(client.command({"INCR", "n"}));
  CHECK_THROWS_AS(client.command({"INCR", "n"}).block(), RejectedError);
  REQUIRE(support::eventually([&] { return log.contains("Connection refused"); }));
  server.start();
  CHECK(first.until() == "subscribe 1 complete");
  CHECK(second.until() == "subscribe 2 complete");
  CHECK(log.text().find("Connection refused") == log.text().rfind("Connection refused"));
}

TEST_CASE("a write whose connection is lost fails, and is not sent again") {
  const RedisServer server;
  const Client client(server.url());
  server.run({"CLIENT", "PAUSE", 60'000, "WRITE"});
  std::atomic<bool> may_have_run = false;
  const Started held(client.command({"INCR", "held"}).do_on_error([&](const Error& error) {
    may_have_run = error.as<redis::ConnectionError>()->may_have_run;
  }));
  await_figure(server, "blocked_clients", 1);
  server.run({"CLIENT", "KILL", "TYPE", "normal"});
  server.run({"CLIENT", "UNPAUSE"});
  CHECK(held.until().starts_with("subscribe error(lost Redis at "));
  CHECK(may_have_run);
  CHECK(client.command({"INCR", "held"}).block()->as_integer() == 1);
}

TEST_CASE("a server that stops answering times out, and its late reply reaches no other command") {
  const support::CapturedLog log;
  const RedisServer server;
  const Client client(server.url());
  client.command({"PING"}).block();
  server.signal(SIGSTOP);
  CHECK_THROWS_AS(client.with_timeout(50ms).command({"ECHO", "late"}).block(), TimeoutError);
  const Started newcomer(Client(server.url("?connect_timeout_ms=200&command_timeout_ms=60000")).command({"INCR", "n"}));
  CHECK(support::eventually([&] { return log.contains("accepted the connection and did not answer"); }));
  server.signal(SIGCONT);
  CHECK(client.command({"ECHO", "own"}).block()->as_string() == "own");
  CHECK(newcomer.until() == "subscribe 1 complete");
}

TEST_CASE("a server that is not Redis is named as such") {
  const support::CapturedLog log;
  const support::TestServer web(route());
  const Started waiting(
      Client("redis://127.0.0.1:" + std::to_string(web.server.port()) + std::string(RedisServer::patient))
          .command({"PING"}));
  CHECK(support::eventually([&] { return log.contains("it does not speak the Redis protocol"); }));
}

TEST_CASE("subscribers to channels and patterns share one connection, and leave one by one") {
  const RedisServer server;
  const Client client(server.url());
  std::atomic<int> listening = 0;
  const redis::SubscribeOptions counted{.on_listening = [&] { ++listening; }};
  const Started all(client.subscribe<int>("a.1", counted));
  const Started two(client.subscribe<int>("a.1", counted).take(2));
  const Started matching(client.psubscribe<Session>("b.*", counted).map([](const redis::Message<Session>& message) {
    return message.channel == "b.7" ? message.data.visits : -1;
  }));
  REQUIRE(support::eventually([&] { return listening == 3; }));
  await_figure(server, "connected_clients", 2);
  for (int n = 1; n <= 2; ++n) CHECK(client.publish("a.1", n).block() == 1);
  CHECK(two.until() == "subscribe 1 2 complete");
  client.publish("a.1", 3).block();
  client.publish("b.7", Session{"ada", 4}).block();
  CHECK(all.until("3") == "subscribe 1 2 3");
  CHECK(matching.until("4") == "subscribe 4");
  all.recorder->subscription()->cancel();
  await_figure(server, "pubsub_channels", 0);
  CHECK(server.info("pubsub_patterns") == 1);
}

TEST_CASE("a subscriber that falls behind its buffer fails, and its neighbour goes on") {
  const RedisServer server;
  const Client client(server.url());
  std::atomic<bool> listening = false;
  const Started slow(client.subscribe<int>("a", {.buffer = 3}), 0);
  const Started quick(client.subscribe<int>("a", {.on_listening = [&] { listening = true; }}));
  REQUIRE(support::eventually([&] { return listening.load(); }));
  for (int n = 1; n <= 5; ++n) client.publish("a", n).block();
  CHECK(quick.until("5") == "subscribe 1 2 3 4 5");
  slow.recorder->subscription()->request(10);
  CHECK(slow.until().starts_with("subscribe 1 2 3 error(values were emitted faster"));
}

TEST_CASE("a lost connection fails a subscription rather than skip messages, and retry subscribes again") {
  RedisServer server;
  const Client client(server.url());
  std::atomic<int> listening = 0;
  const Flux<int> numbers = client.subscribe<int>("a", {.on_listening = [&] { ++listening; }});
  const Started once(numbers);
  const Started retrying(numbers.retry(1));
  REQUIRE(support::eventually([&] { return listening == 2; }));
  server.restart();
  CHECK(once.until().starts_with("subscribe error(lost Redis at "));
  REQUIRE(support::eventually([&] { return listening == 3; }));
  client.publish("a", 1).block();
  CHECK(retrying.until("1") == "subscribe 1");
}

}  // namespace redis_test
