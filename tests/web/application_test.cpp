#include <doctest/doctest.h>

#include <sluice/web/server.hpp>
#include <support/captured_log.hpp>
#include <support/client.hpp>
#include <support/eventually.hpp>

#include <atomic>

using namespace sluice;
using namespace std::chrono_literals;

namespace application_test {

using support::eventually;

Application pinging() {
  return route().GET("/ping", [] { return "pong"; });
}

Server start(const Application& application, Duration shutdown_timeout = 1min) {
  return Server::start(application, {.port = 0, .threads = 2, .limits = {.shutdown_timeout = shutdown_timeout}});
}

TEST_CASE("a task runs once per server, not once per loop, and first after its period unless told otherwise") {
  std::atomic<int> at_once = 0;
  std::atomic<int> hourly = 0;
  std::atomic<int> often = 0;
  const Server server = start(
      pinging().every(0s, 1h, [&] { ++at_once; }).every(1h, [&] { ++hourly; }).every(1ms, [&] { return ++often; }));
  REQUIRE(eventually([&] { return at_once > 0 && often >= 5; }));
  server.stop();
  CHECK(at_once == 1);
  CHECK(hourly == 0);
}

TEST_CASE("a run that outlasts the period is not overlapped") {
  std::atomic<int> started = 0;
  std::atomic<int> ended = 0;
  std::atomic<int> overlaps = 0;
  const Server server = start(pinging().every(1ms, [&] {
    if (started++ != ended) ++overlaps;
    return flux::interval(2ms).take(3).do_on_complete([&] { ++ended; });
  }));
  REQUIRE(eventually([&] { return ended >= 4; }));
  server.stop();
  CHECK(overlaps == 0);
  CHECK(started == ended);
}

TEST_CASE("a failed run is logged with the task's line, and the task carries on") {
  const support::CapturedLog log;
  std::atomic<int> runs = 0;
  const Server server = start(pinging().every(1ms, [&]() -> Mono<void> {
    if (++runs == 1) throw std::runtime_error("thrown");
    if (runs == 2) return mono::error(std::runtime_error("returned"));
    return mono::empty();
  }));
  REQUIRE(eventually([&] { return runs >= 4; }));
  CHECK(log.contains("a periodic task (application_test.cpp:"));
  CHECK(log.contains("failed: thrown"));
  CHECK(log.contains("failed: returned"));
}

TEST_CASE("a blocking task holds up neither requests nor other tasks, and stop waits for it") {
  std::atomic<bool> entered = false;
  std::atomic<bool> released = false;
  std::atomic<bool> finished = false;
  std::atomic<int> others = 0;
  const auto block = [&] {
    entered = true;
    eventually([&] { return released.load(); });
    mono::delay(30ms).block();
    finished = true;
  };
  const Server server = start(pinging().every(0s, 1h, block).every(1ms, [&] { ++others; }));
  REQUIRE(eventually([&] { return entered.load(); }));
  for (int loop = 0; loop < 2; ++loop) CHECK(support::Client(server.port()).request("GET", "/ping").body == "pong");
  const int seen = others;
  CHECK(eventually([&] { return others > seen; }));
  CHECK_FALSE(finished);
  released = true;
  server.stop();
  CHECK(finished);
}

TEST_CASE("a run that outlasts the shutdown time-out is cancelled before stop returns") {
  const support::CapturedLog log;
  std::atomic<bool> started = false;
  std::atomic<bool> cancelled = false;
  const auto endless = [&] {
    return mono::defer([&] {
             started = true;
             return mono::never<int>();
           })
        .do_on_cancel([&] { cancelled = true; })
        .subscribe_on(bounded_elastic());
  };
  const Server server = start(pinging().every(1ms, endless), 10ms);
  REQUIRE(eventually([&] { return started.load(); }));
  server.stop();
  CHECK(cancelled);
  CHECK(log.contains("was cancelled"));
}

TEST_CASE("a task can stop its own server") {
  std::atomic<const Server*> own = nullptr;
  std::atomic<bool> returned = false;
  const Server server = start(pinging().every(1ms, [&] {
    if (own == nullptr) return;
    own.load()->stop();
    returned = true;
  }));
  own = &server;
  CHECK(eventually([&] { return returned.load(); }));
  server.stop();
  CHECK_THROWS(support::Client(server.port()));
}

TEST_CASE("a task needs a period") {
  CHECK_THROWS_AS(pinging().every(0s, [] {}), std::invalid_argument);
}

}  // namespace application_test
