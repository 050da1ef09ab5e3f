// Request ids, logs, metrics and health.
#include <doctest/doctest.h>

#include <sluice/web.hpp>
#include <support/captured_log.hpp>
#include <support/test_server.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <thread>

using namespace sluice;
using namespace std::chrono_literals;

namespace observability {

const std::string caller_trace = "4bf92f3577b34da6a3ce929d0e0e4736";
const std::string caller_parent = "00-" + caller_trace + "-00f067aa0ba902b7-01";

RouterFunction observed() {
  return route()
      .GET("/items/{id}", [] { return "item"; })
      .GET("/trace", [] { return std::string(TraceContext::current()->traceparent()); })
      .GET("/boom",
           [] { return mono::delay(1ms).map([](std::int64_t) -> int { throw std::runtime_error("secret"); }); })
      .GET("/hang", [] { return mono::never<int>(); })
      .GET("/events", [] { return ServerResponse::ok().content_type(media::event_stream).body(flux::never<int>()); })
      .GET("/hops", [] {
        logging::info("handler");
        return flux::range(1, 1)
            .do_on_next([](int) { logging::info("worker"); })
            .subscribe_on(bounded_elastic())
            .delay_elements(1ms)
            .do_on_next([](int) { logging::info("timer"); });
      });
}

TEST_CASE("a request's ids are in its log lines across threads and timers, and in its response") {
  const support::CapturedLog log;
  const support::TestServer web(observed().filter(access_log()).filter(tracing()));
  const auto response = web.get("/hops", {"traceparent: " + caller_parent});
  const std::string ids = " request_id=" + response.header("X-Request-Id") + " trace_id=" + caller_trace + "\n";
  CHECK(response.header("X-Request-Id").size() == 16);
  for (const char* line : {"handler", "worker", "timer"}) CHECK(log.contains(line + ids));
  CHECK(support::eventually([&] { return log.contains("client=127.0.0.1" + ids); }));
  CHECK(log.contains("request method=GET path=/hops status=200 bytes=3 ms="));
}

TEST_CASE("a caller's request id is kept only if it is a plain token, and a 500 shows the same one") {
  const support::CapturedLog log;
  const support::TestServer web(observed().filter(tracing()));
  const auto failed = web.get("/boom", {"X-Request-Id: edge-42"});
  CHECK(failed.header("X-Request-Id") == "edge-42");
  CHECK(failed.body_has(R"("request_id":"edge-42")"));
  CHECK(log.contains("secret request_id=edge-42 "));
  for (const std::string& id : {std::string("a b=\"c\""), std::string(65, 'x')}) {
    CHECK(web.get("/missing", {"X-Request-Id: " + id}).header("X-Request-Id").size() == 16);
  }
  CHECK(web.get("/items/1").header("X-Request-Id") != web.get("/items/1").header("X-Request-Id"));
}

TEST_CASE("a traceparent is continued with a new span, and a malformed one starts a new trace") {
  const support::TestServer web(observed().filter(tracing()));
  const std::string continued = web.get("/trace", {"traceparent: " + caller_parent}).body;
  CHECK(continued.starts_with("00-" + caller_trace + "-"));
  CHECK(continued.ends_with("-01"));
  CHECK(continued != caller_parent);
  for (const std::string& bad : {caller_parent + "-x", "ff" + caller_parent.substr(2), caller_parent.substr(0, 54),
                                 "00-" + caller_trace + "-0000000000000000-01"}) {
    const std::string fresh = web.get("/trace", {"traceparent: " + bad}).body;
    CHECK(fresh.size() == 55);
    CHECK(!fresh.contains(caller_trace));
  }
}

TEST_CASE("the access log tells of a request that was cut short") {
  const support::CapturedLog log;
  const support::TestServer web(observed().filter(access_log()));
  support::Client waiting = web.send("GET", "/hang");
  web.catch_up();
  waiting.close();
  CHECK(support::eventually([&] { return log.contains("request cut short method=GET path=/hang status=0"); }));
}

TEST_CASE("users' text stays one value in a log line, as text and as JSON") {
  const logging::Fields fields = {{"name", "a b=\"c\"\r\nforged"}, {"count", 3}, {"ratio", 0.5}};
  const logging::Record record{logging::Level::warning, "saw\nthis", fields, nullptr};
  CHECK(detail::format_log_line(LogFormat::text, record)
            .ends_with(R"(Z warning saw\nthis name="a b=\"c\"\r\nforged" count=3 ratio=0.5)"));
  CHECK(detail::format_log_line(LogFormat::json, record)
            .ends_with(
                R"(Z","level":"warning","message":"saw\nthis","name":"a b=\"c\"\r\nforged","count":3,"ratio":0.5})"));
}

TEST_CASE("logging goes on when nobody reads standard error, and then says what was dropped") {
  int ends[2];
  REQUIRE(pipe2(ends, O_CLOEXEC) == 0);
  const int usual = dup(STDERR_FILENO);
  dup2(ends[1], STDERR_FILENO);
  close(ends[1]);
  std::string written;
  std::atomic<bool> owned_up = false;
  std::thread reader;
  {
    const ServiceLog log({.level = logging::Level::warning});
    logging::info("below the level");
    for (int line = 0; line < 12'000; ++line) logging::warning("far more than a pipe holds", {{"line", line}});
    reader = std::thread([&] {
      char bytes[4096];
      for (ssize_t size = 0; (size = read(ends[0], bytes, sizeof bytes)) > 0;) {
        const std::size_t overlap = std::min<std::size_t>(written.size(), 32);
        written.append(bytes, static_cast<std::size_t>(size));
        if (written.find("lines were dropped", written.size() - static_cast<std::size_t>(size) - overlap) !=
            std::string::npos)
          owned_up = true;
      }
    });
    support::eventually([&] {
      logging::warning("one more");
      return owned_up.load();
    });
  }
  dup2(usual, STDERR_FILENO);
  close(usual);
  reader.join();
  close(ends[0]);
  CHECK(owned_up);
  CHECK(written.contains("line=11999\n"));
  CHECK(!written.contains("below the level"));
}

TEST_CASE("metrics are labelled by route pattern and added up over the loops") {
  const support::CapturedLog quiet;
  const Metrics metrics;
  const support::TestServer web(observed().add(metrics.routes()).filter(metrics.filter()), {}, 2);
  const auto shows = [&](const std::string& sample) { return web.get("/metrics").body_has('\n' + sample + '\n'); };
  for (const char* path : {"/items/1", "/items/2", "/items/3", "/boom", "/no/such", "/nor/this"}) web.get(path);
  CHECK(shows(R"(http_requests_total{method="GET",route="/items/{id}",status="200"} 3)"));
  CHECK(shows(R"(http_requests_total{method="GET",route="/boom",status="500"} 1)"));
  CHECK(shows(R"(http_requests_total{method="GET",route="unmatched",status="404"} 2)"));
  CHECK(shows(R"(http_request_duration_seconds_bucket{method="GET",route="/items/{id}",le="+Inf"} 3)"));
  CHECK(shows(R"(http_request_duration_seconds_bucket{method="GET",route="/boom",le="0.0005"} 0)"));

  support::Client stream = web.send("GET", "/events");
  stream.read_head();
  CHECK(shows(R"(http_open_streams{method="GET",route="/events"} 1)"));
  stream.close();
  CHECK(support::eventually([&] { return shows(R"(http_open_streams{method="GET",route="/events"} 0)"); }));
  CHECK(support::eventually([&] { return !shows("event_loop_lag_seconds_count 0"); }));
  CHECK(web.get("/metrics").body_has("\nevent_loop_lag_seconds_count "));
}

TEST_CASE("readiness follows its checks, and liveness does not") {
  const support::CapturedLog log;
  std::atomic<bool> warm = false;
  const support::TestServer cache(health({.checks = {{"cache", [&] { return warm.load(); }}}}));
  CHECK(cache.get("/health/live").status == 200);
  CHECK(cache.get("/health/ready").status == 503);
  warm = true;
  CHECK(cache.get("/health/ready").body == R"({"status":"UP","checks":{"cache":"UP"}})");

  const support::TestServer broken(
      health({.checks = {{"stuck", [] { return mono::never<bool>(); }},
                         {"failing", [] { return mono::error<bool>(Error("password=x")); }}},
              .timeout = 10ms}));
  CHECK(broken.get("/health/ready").body == R"({"status":"DOWN","checks":{"failing":"DOWN","stuck":"DOWN"}})");
  CHECK(log.contains("check=failing"));

  const support::TestServer pinged(health({.checks = {{"near", [] { return mono::empty<void>(); }},
                                                      {"far", [] { return mono::error<void>(Error("no route")); }}}}));
  CHECK(pinged.get("/health/ready").body == R"({"status":"DOWN","checks":{"far":"DOWN","near":"UP"}})");
}

}  // namespace observability
