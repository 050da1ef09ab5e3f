#include "helpers.hpp"

#include <sluice/web.hpp>
#include <support/test_server.hpp>

#include <atomic>

namespace coroutine_tests {

struct Slow {
  std::string path;
};

}  // namespace coroutine_tests

template <>
struct sluice::HandlerParameter<coroutine_tests::Slow> {
  static Mono<coroutine_tests::Slow> extract(const ServerRequest& request) {
    co_await coroutine_tests::later(1);
    co_return coroutine_tests::Slow{std::string(request.path())};
  }
};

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

Mono<std::string> echo_later(const std::string& text) {
  co_await later(1);
  co_return text;
}

TEST_CASE("a coroutine handler's captures and reference parameters last until it ends") {
  const std::string prefix(40, '-');
  RouterFunction routes;
  routes.GET("/request", [prefix](const ServerRequest& request) -> Mono<std::string> {
    co_await later(1);
    co_return prefix + std::string(request.path());
  });
  routes.GET("/awaited", [prefix](const Query<"q">& q, const Slow& slow) -> Flux<std::string> {
    co_await later(1);
    co_yield prefix + *q + slow.path;
  });
  routes.POST("/{id}", [prefix](Path<"id">&& id, Body<std::string>& body) -> Mono<std::string> {
    co_await later(1);
    co_return prefix + *id + *body;
  });
  routes.GET("/elsewhere",
             [](const Query<"q">& q) { return echo_later(*q).subscribe_on(schedulers::bounded_elastic()); });
  const support::TestServer server(routes);
  CHECK(server.get("/request").body == prefix + "/request");
  CHECK(server.get("/awaited?q=x").body == "[\"" + prefix + "x/awaited\"]");
  CHECK(server.post("/a", "b").body == prefix + "ab");
  CHECK(server.get("/elsewhere?q=" + prefix).body == prefix);
}

TEST_CASE("coroutine filters' and error handlers' reference parameters last until they end") {
  RouterFunction routes;
  routes.GET("/", [](Attribute<"path"> path) { throw Refused(*path); });
  routes.before([](const ServerRequest& request) -> Mono<ServerRequest> {
    co_await later(1);
    co_return request.with_attribute("path", std::string(request.path()));
  });
  routes.filter([](const ServerRequest& request, const HandlerFunction& next) -> Mono<ServerResponse> {
    co_await later(1);
    co_return co_await next(request);
  });
  routes.after([](const ServerRequest& request, ServerResponse& response) -> Mono<ServerResponse> {
    co_await later(1);
    co_return response.header("Query", request.query());
  });
  routes.on_error<Refused>([](const Refused& error, const ServerRequest& request) -> Mono<ServerResponse> {
    co_await later(1);
    co_return co_await ServerResponse::status(409).body(error.what() + std::string(request.query()));
  });
  const support::Response response = support::TestServer(routes).get("/?q");
  CHECK(response.body == "/q");
  CHECK(response.header("query") == "q");
}

}  // namespace
}  // namespace coroutine_tests
