#include <doctest/doctest.h>

#include <students/routes.hpp>
#include <support/browser.hpp>
#include <support/test_server.hpp>

#include <atomic>

using namespace sluice;
using namespace std::chrono_literals;
using students::Student;
using support::Browser;

namespace {

/// Students that are sent only when the test lets them go.
struct Turnstile {
  students::StudentSource source() {
    return [this](int count, Duration /*delay*/) {
      ++opened;
      const auto passed = std::make_shared<int>(0);
      return flux::interval(5ms)
          .filter([this, passed](std::int64_t) { return *passed < allowed; })
          .map([passed](std::int64_t) { return Student{++*passed, "<b>Ada</b>", "<img src=x> &amp;"}; })
          .take(count)
          .do_on_cancel([this] { ++cancelled; });
    };
  }

  std::atomic<int> allowed = 0;
  std::atomic<int> opened = 0;
  std::atomic<int> cancelled = 0;
};

std::string ids_shown(Browser& browser) {
  return browser.evaluate("[...rows.rows].map(row => row.cells[0].textContent).join()").as_string();
}

void wait_for_status(Browser& browser, const std::string& status) {
  browser.wait_until("document.querySelector('#status').textContent === '" + status + "'");
}

}  // namespace

TEST_CASE("the page shows each student on arrival, as text, and can stop and restart") {
  if (!Browser::is_available()) return;
  Turnstile turnstile;
  const support::TestServer web(students::routes(turnstile.source()));
  Browser browser;
  browser.open(web.server.url() + "/?count=5");
  wait_for_status(browser, "Streaming");
  CHECK(browser.text("#tally") == "0 of 5");

  for (const std::string ids : {"1", "1,2", "1,2,3"}) {
    const std::string count = std::to_string(++turnstile.allowed);
    browser.wait_until("rows.rows.length >= " + count);
    CHECK(ids_shown(browser) == ids);
    CHECK(browser.text("#tally") == count + " of 5");
    CHECK(browser.evaluate("progress.value").as<int>() == turnstile.allowed);
  }
  CHECK(browser.text("#rows tr") == "1<b>Ada</b><img src=x> &amp;");

  browser.click("#stop");
  wait_for_status(browser, "Stopped");
  REQUIRE(support::eventually([&] { return turnstile.cancelled == 1; }));
  CHECK(ids_shown(browser) == "1,2,3");

  turnstile.allowed = 0;
  browser.click("#restart");
  wait_for_status(browser, "Streaming");
  CHECK(ids_shown(browser) == "");
  turnstile.allowed = 5;
  wait_for_status(browser, "Complete");
  CHECK(ids_shown(browser) == "1,2,3,4,5");
  CHECK(turnstile.opened == 2);
}

TEST_CASE("the page starts its table over when the server is restarted mid-stream") {
  if (!Browser::is_available()) return;
  Turnstile turnstile;
  turnstile.allowed = 2;
  const RouterFunction routes = students::routes(turnstile.source());
  Server server = Server::start(routes, {.port = 0, .threads = 1});
  Browser browser;
  browser.open(server.url() + "/?count=3");
  browser.wait_until("rows.rows.length === 2");

  server.stop();
  wait_for_status(browser, "Reconnecting");
  turnstile.allowed = 3;
  server = Server::start(routes, {.port = server.port(), .threads = 1});
  wait_for_status(browser, "Complete");
  CHECK(ids_shown(browser) == "1,2,3");
}

TEST_CASE("nothing is repeated after the end, on the page or by an EventSource that is left to reconnect") {
  if (!Browser::is_available()) return;
  std::atomic<int> told_no_more = 0;
  const support::TestServer web(students::routes().filter([&](ServerRequest request, const HandlerFunction& next) {
    return next(request).do_on_next([&](const ServerResponse& response) {
      if (response.status_code() == 204) ++told_no_more;
    });
  }));
  Browser browser;
  browser.open(web.server.url() + "/?count=3&delay_ms=20");
  wait_for_status(browser, "Complete");

  browser.evaluate(R"(
    window.seen = [];
    window.bare = new EventSource('/router/customers/stream?count=2&delay_ms=20');
    bare.onmessage = event => seen.push(event.data);)");
  browser.wait_until("bare.readyState === EventSource.CLOSED");
  CHECK(browser.evaluate("seen.join(' ')").as_string() ==
        R"({"id":1,"name":"name1","city":"city1"} {"id":2,"name":"name2","city":"city2"})");
  CHECK(told_no_more == 1);

  // The page's stream ended first, so by now it too has had the time to reconnect.
  CHECK(browser.text("#rows") == "1name1city12name2city23name3city3");
  CHECK(browser.text("#status") == "Complete");
}
