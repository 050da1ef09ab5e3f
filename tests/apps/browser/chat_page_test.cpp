#include <doctest/doctest.h>

#include <chat/routes.hpp>
#include <support/browser.hpp>
#include <support/test_server.hpp>

using namespace sluice;

namespace {

/// The chat on a port that it keeps across restarts. While `proxy_fails`, its streams get a proxy's 502.
struct ChatService {
  void start() {
    const auto proxy = [this](const ServerRequest& request, const HandlerFunction& next) {
      if (!proxy_fails) return next(request);
      ++refused;
      return ServerResponse::status(502).build();
    };
    server.emplace(Server::start(chat::routes(messages).filter(proxy), {.port = port, .threads = 1}));
    port = server->port();
  }

  void say(const std::string& text) const { messages.publish("a/b", {"bob", text}).block(); }

  Hub<chat::Message> messages;
  std::atomic<bool> proxy_fails = false;
  std::atomic<int> refused = 0;
  std::uint16_t port = 0;
  std::optional<Server> server;
};

void wait_for_text(support::Browser& browser, const std::string& selector, const std::string& text) {
  browser.wait_until("document.querySelector('" + selector + "')?.textContent === '" + text + "'");
}

/// The texts on the page, once the last of them is `last`.
std::string texts_up_to(support::Browser& browser, const std::string& last) {
  wait_for_text(browser, ".message:last-child .text", last);
  return browser.evaluate("[...document.querySelectorAll('.text')].map(text => text.textContent).join()").as_string();
}

}  // namespace

TEST_CASE("chat messages are accepted with 202, checked, and streamed to their room as unnamed events with ids") {
  const support::TestServer web(chat::routes({}));
  const support::HeaderLines json{"Content-Type: application/json"};
  CHECK(web.post("/rooms/a/messages", R"({"user":"ada","text":"earlier"})", json).status == 202);
  support::Client listener = web.send("GET", "/rooms/a/events");
  CHECK(listener.read_head().status == 200);
  CHECK(listener.read_event()->starts_with("id: "));
  CHECK(web.post("/rooms/b/messages", R"({"user":"ada","text":"elsewhere"})", json).status == 202);
  CHECK(web.post("/rooms/a/messages", R"({"user":"ada","text":" "})", json).status == 400);
  CHECK(web.post("/rooms/a/messages", R"({"text":"who?"})", json).status == 400);
  CHECK(web.post("/rooms/a/messages", R"({"user":"ada","text":"two\nlines"})", json).status == 202);
  const std::string event = *listener.read_event();
  CHECK(event.starts_with("id: "));
  CHECK(event.substr(event.find('\n') + 1) == R"(data: {"user":"ada","text":"two\nlines"})");
}

TEST_CASE("the chat page shows text as text and its connection's state, and misses nothing when it reconnects") {
  if (!support::Browser::is_available()) return;
  ChatService service;
  service.start();
  service.say("before");
  support::Browser browser;
  browser.open(service.server->url() + "/?room=a/b");
  wait_for_text(browser, "#status", "Connected");

  browser.evaluate("user.value = '<i>ada</i>', text.value = '<img src=x>'");
  browser.click("#send");
  CHECK(texts_up_to(browser, "<img src=x>") == "before,<img src=x>");
  CHECK(browser.text(".message:last-child .user") == "<i>ada</i>");
  CHECK(browser.evaluate("messages.querySelectorAll('img, i').length").as<int>() == 0);

  service.server.reset();
  wait_for_text(browser, "#status", "Reconnecting");
  service.say("while down");
  service.start();
  CHECK(texts_up_to(browser, "while down") == "before,<img src=x>,while down");
  CHECK(browser.text("#status") == "Connected");

  service.server.reset();
  service.proxy_fails = true;
  service.start();
  REQUIRE(support::eventually([&] { return service.refused > 0; }));
  service.say("while refused");
  service.proxy_fails = false;
  CHECK(texts_up_to(browser, "while refused") == "before,<img src=x>,while down,while refused");
  CHECK(browser.text("#notice").empty());

  service.server.reset();
  service.messages = {};
  service.say("new history");
  service.start();
  CHECK(texts_up_to(browser, "new history") == "new history");
  CHECK(browser.text("#notice") == "Earlier messages are no longer available.");
}
