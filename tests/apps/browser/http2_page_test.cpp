#include <doctest/doctest.h>

#include <sluice/web.hpp>
#include <support/browser.hpp>
#include <support/captured_log.hpp>
#include <support/test_server.hpp>

#include <atomic>

using namespace sluice;
using namespace std::chrono_literals;

TEST_CASE("over HTTP/2 a page holds 50 event streams, can still fetch, and reconnects after a failure") {
  if (!support::Browser::is_available()) return;
  const support::CapturedLog log;
  std::atomic<int> cancelled = 0;
  const auto ticks = [&] { return flux::interval(50ms).do_on_cancel([&] { ++cancelled; }); };
  const auto failing = [] {
    const auto first = flux::just(ServerSentEvent<std::string>{.data = "first", .retry = 10ms});
    return first.concat_with(
        flux::error<ServerSentEvent<std::string>>(std::runtime_error("no")).delay_subscription(20ms));
  };
  const support::TestServer web(route()
                                    .GET("/", [] { return "<!doctype html>"; })
                                    .produces(media::html)
                                    .GET("/ticks", ticks)
                                    .GET("/failing", failing)
                                    .GET("/hello", [] { return "Hello"; }),
                                {}, 1, {.http2 = true, .tls = true});
  support::Browser browser;
  browser.open(web.server.url());
  CHECK(browser.evaluate("performance.getEntriesByType('navigation')[0].nextHopProtocol").as_string() == "h2");

  browser.evaluate(R"(window.streams = Array.from({ length: 50 }, (_, n) => {
    const stream = new EventSource('/ticks?' + n);
    stream.onmessage = event => stream.last = Number(event.data);
    return stream;
  }), 0)");
  browser.wait_until("streams.every(stream => stream.last >= 3)");
  CHECK(browser.evaluate("fetch('/hello').then(response => response.text())").as_string() == "Hello");

  browser.evaluate(R"(window.seen = [], window.failing = new EventSource('/failing'),
    failing.onmessage = event => seen.push(event.data), failing.addEventListener('failure', () => seen.push('failure')), 0)");
  browser.wait_until("seen.filter(each => each === 'first').length >= 10");
  CHECK(browser.evaluate("failing.close(), seen.includes('failure')").as<bool>());
  CHECK(cancelled == 0);

  browser.evaluate("streams.slice(0, 20).forEach(stream => stream.close())");
  CHECK(support::eventually([&] { return cancelled == 20; }));
  CHECK(browser.evaluate("streams.slice(20).every(stream => stream.readyState === EventSource.OPEN)").as<bool>());
}
