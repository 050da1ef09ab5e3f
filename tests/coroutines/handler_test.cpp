#include "helpers.hpp"

#include <sluice/web.hpp>
#include <support/test_server.hpp>

#include <atomic>

namespace coroutine_tests {
namespace {

TEST_CASE("a streaming coroutine handler is destroyed when its client leaves") {
  std::atomic<bool> destroyed = false;
  RouterFunction routes;
  routes.GET("/numbers", [&]() -> Flux<int> {
    const std::shared_ptr<void> on_exit(nullptr, [&](void*) { destroyed = true; });
    for (int number = 1;; ++number) co_yield co_await later(number);
  });
  const support::TestServer server(routes);
  support::Client client = server.send("GET", "/numbers", {"Accept: text/event-stream"});
  client.read_head();
  CHECK(client.read_event() == "data: 1");
  CHECK_FALSE(destroyed);
  client.close();
  CHECK(support::eventually([&] { return destroyed.load(); }));
}

}  // namespace
}  // namespace coroutine_tests
