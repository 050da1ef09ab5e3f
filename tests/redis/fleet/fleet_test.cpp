#include <doctest/doctest.h>

#include <redis/redis_server.hpp>
#include <support/browser.hpp>
#include <support/client.hpp>
#include <support/eventually.hpp>
#include <support/nginx.hpp>

#include <algorithm>
#include <atomic>
#include <csignal>

namespace redis_test {
namespace {

using namespace std::chrono_literals;

struct ChatReplica {
  explicit ChatReplica(const RedisServer& redis)
      : process({{CHAT_PROGRAM, "--host", "127.0.0.1", "--port", std::to_string(port.number()), "--threads", "1",
                  "--redis", redis.url()}}) {
    await_line(process, "Listening on");
  }

  const ReservedPort port;
  support::Process process;
};

/// Proxies with every default.
struct Nginx {
  Nginx(const ChatReplica& first, const ChatReplica& second)
      : server("upstream chat { server " + first.port.address() + "; server " + second.port.address() + "; } " +
               "server { listen " + port.address() + "; location / { proxy_pass http://chat; } }") {}

  const ReservedPort port;
  const support::Nginx server;
};

int post_message(const Nginx& proxy, const std::string& text) {
  return support::Client(proxy.port.number())
      .request("POST", "/rooms/lobby/messages", {"Content-Type: application/json"},
               R"({"user":"load","text":")" + text + "\"}")
      .status;
}

/// Posts numbered messages through the proxy until it is stopped.
struct Poster {
  Poster(const Nginx& proxy, const std::string& name)
      : thread([this, &proxy, name](const std::stop_token& stop) {
          for (int n = 0; n < 10'000 && !stop.stop_requested(); ++n) {
            const std::string text = name + std::to_string(n);
            if (post_message(proxy, text) == 202) accepted.push_back(text);
            std::this_thread::sleep_for(10ms);
          }
        }) {}

  std::vector<std::string> accepted;
  std::jthread thread;
};

std::vector<std::string> texts_in_redis(const RedisServer& redis) {
  std::vector<std::string> texts;
  for (const sluice::redis::Reply& entry : redis.run({"XRANGE", "sluice:{chat}:events", "-", "+"}).as_array()) {
    const auto message = sluice::json::parse<sluice::json::Value>(entry[1].as_array().back().as_string()).value();
    texts.push_back(message["text"].as_string());
  }
  return texts;
}

}  // namespace

TEST_CASE("killing one of two replicas behind nginx, under load, loses and repeats nothing in Chromium") {
  if (!support::Browser::is_available()) return;
  const RedisServer redis;
  const ChatReplica survivor(redis);
  const ChatReplica victim(redis);
  const Nginx proxy(survivor, victim);
  support::Browser browser;
  const auto wait_for_status = [&](const std::string& status) {
    browser.wait_until("document.querySelector('#status').textContent === '" + status + "'");
  };
  const auto wait_for_more = [&] {
    const int shown = browser.evaluate("messages.children.length").as<int>();
    browser.wait_until("messages.children.length > " + std::to_string(shown + 100));
  };
  // nginx takes replicas in turn, so the page comes from the first and its stream from the second.
  browser.open("http://" + proxy.port.address() + "/");
  wait_for_status("Connected");
  browser.evaluate(R"(
    window.statuses = [];
    new MutationObserver(changes => statuses.push(...changes.map(change => change.addedNodes[0].data)))
        .observe(document.querySelector('#status'), {childList: true});)");

  Poster posters[] = {{proxy, "a"}, {proxy, "b"}, {proxy, "c"}};
  wait_for_more();
  victim.process.signal(SIGKILL);
  browser.wait_until("statuses.includes('Reconnecting')");
  wait_for_status("Connected");
  wait_for_more();
  for (Poster& poster : posters) poster.thread = {};
  REQUIRE(post_message(proxy, "last") == 202);
  browser.wait_until("messages.lastChild.lastChild.textContent === 'last'");

  const auto shown = browser.evaluate("[...document.querySelectorAll('.text')].map(text => text.textContent)")
                         .as<std::vector<std::string>>();
  CHECK(shown == texts_in_redis(redis));
  CHECK(browser.text("#notice").empty());
  // A post that the kill cut short was not accepted, and may be there or not.
  for (const Poster& poster : posters) {
    std::vector<std::string> accepted_and_shown;
    std::copy_if(shown.begin(), shown.end(), std::back_inserter(accepted_and_shown), [&](const std::string& text) {
      return std::find(poster.accepted.begin(), poster.accepted.end(), text) != poster.accepted.end();
    });
    CHECK(poster.accepted.size() > 10);
    CHECK(accepted_and_shown == poster.accepted);
  }
}

}  // namespace redis_test
