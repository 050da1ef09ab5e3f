#include <doctest/doctest.h>

#include <sluice/web.hpp>
#include <support/browser.hpp>
#include <support/test_server.hpp>

using namespace sluice;
using namespace std::chrono_literals;

namespace cross_origin_test {

struct User {
  std::string name;
};

Mono<User> check_token(const Credential& credential) {
  if (credential.secret != "open-sesame") return mono::empty();
  return mono::just(User{"Ada"});
}

RouterFunction api_for(const std::string& origin) {
  const auto sign_in = [] {
    return ServerResponse::no_content().header("Set-Cookie", "session=open-sesame; HttpOnly");
  };
  const auto events = [](Principal<User> user) {
    return flux::interval(10ms).map([name = user->name](std::int64_t tick) { return name + std::to_string(tick); });
  };
  return route()
      .POST("/sign-in", sign_in)
      .add(route().GET("/events", events).filter(authenticate({.cookie = "session", .query = "token"}, check_token)))
      .filter(cors({.origins = {origin}, .credentials = true}));
}

/// The first three events while the stream stays open, or `closed` if the browser gives it up.
std::string listen(support::Browser& browser, const std::string& url, bool with_cookies) {
  return browser
      .evaluate(R"(((url, withCredentials) => new Promise(resolve => {
      const stream = new EventSource(url, { withCredentials }), seen = [];
      const finish = outcome => { stream.close(); resolve(outcome); };
      stream.onmessage = event => seen.push(event.data) === 3 && finish(seen.join());
      stream.onerror = () => finish(stream.readyState === EventSource.CLOSED ? 'closed' : 'reconnecting');
    })))" + ("(" + json::to_string(url) + "," + json::to_string(with_cookies) + ")"))
      .as_string();
}

TEST_CASE("a page on another origin holds an authenticated EventSource, by token or cookie, only if it is allowed") {
  if (!support::Browser::is_available()) return;
  const RouterFunction page = route().GET("/", [] { return "<!doctype html>"; }).produces(media::html);
  const support::TestServer friendly(page);
  const support::TestServer stranger(page);
  const support::TestServer api(api_for(friendly.server.url()));
  const std::string events = api.server.url() + "/events";
  support::Browser browser;

  browser.open(friendly.server.url());
  CHECK(listen(browser, events + "?token=open-sesame", false) == "Ada0,Ada1,Ada2");
  CHECK(listen(browser, events + "?token=wrong", false) == "closed");
  CHECK(listen(browser, events, true) == "closed");
  CHECK(browser.evaluate("fetch('" + events + "').then(response => response.status)").as<int>() == 401);
  browser.evaluate("fetch('" + api.server.url() + "/sign-in', { method: 'POST', credentials: 'include' })");
  CHECK(listen(browser, events, true) == "Ada0,Ada1,Ada2");

  browser.open(stranger.server.url());
  CHECK(listen(browser, events, true) == "closed");
  CHECK(listen(browser, events + "?token=open-sesame", false) == "closed");
}

}  // namespace cross_origin_test
