#include <doctest/doctest.h>
#include <sluice/web.hpp>
#include <support/captured_log.hpp>
#include <support/test_server.hpp>

namespace route_scope_tests {

using namespace sluice;
using namespace std::chrono_literals;
using support::TestServer;

struct ShopError : std::runtime_error {
  ShopError() : std::runtime_error("secret") {}
};
struct OutOfStock : ShopError {};

/// Adds its name to the response's trail, on the way out.
struct Stamp {
  Mono<ServerResponse> operator()(const ServerRequest& request, const HandlerFunction& next) const {
    return next(request).map([text = name](ServerResponse response) { return response.header("Trail", text); });
  }

  std::string name;
  int precedence = 0;
};

auto stamp_after(const char* name) {
  return [name](const ServerRequest&, ServerResponse& response) { response.header("Trail", name); };
}

auto answer(const char* text) {
  return [text](const auto&) { return ServerResponse::status(409).body(text); };
}

RouterFunction failing_routes() {
  return route()
      .GET("/throws", []() -> int { throw OutOfStock(); })
      .GET("/later", [] { return mono::delay(1ms).map([](std::int64_t) -> int { throw OutOfStock(); }); })
      .GET("/mono-body", [] { return ServerResponse::ok().body(mono::error<int>(OutOfStock())); })
      .GET("/flux", [] { return flux::error<int>(OutOfStock()); })
      .GET("/shop", [] { return mono::error(ShopError()); })
      .GET("/other", [] { throw 7; })
      .GET("/empty", [] { return mono::empty<int>(); })
      .GET("/unavailable", [] { return ResponseStatusException(503); })
      .GET("/number", [](Query<"n", int> n) { return *n; });
}

TEST_CASE("filters are scoped to their router, the first outermost, unless one has a precedence") {
  const auto ok = [] { return "ok"; };
  const TestServer web(route()
                           .filter(Stamp{"first"})
                           .nest("/in", route().GET("/", ok).filter(Stamp{"inner"}).filter(Stamp{"urgent", -1}))
                           .add(route().GET("/beside", ok).filter(Stamp{"beside"}))
                           .GET("/out", ok)
                           .filter(Stamp{"second"}));
  CHECK(web.get("/in").header("trail") == "inner, second, first, urgent");
  CHECK(web.get("/beside").header("trail") == "beside, second, first");
  CHECK(web.get("/out").header("trail") == "second, first");
}

TEST_CASE("after sees error responses, and the top level's sees unmatched requests too") {
  const support::CapturedLog log;
  const TestServer web(
      route()
          .nest(
              "/in",
              failing_routes().POST("/json", predicates::content_type(media::json), [] {}).after(stamp_after("inner")))
          .after([](const ServerRequest& request, ServerResponse response) {
            return response.header("Trail", "outer:" + request.route_pattern());
          }));
  const std::tuple<const char*, const char*, int, const char*> cases[] = {
      {"GET", "/in/number?n=1", 200, "inner, outer:/in/number"},
      {"GET", "/in/number", 400, "inner, outer:/in/number"},
      {"GET", "/in/empty", 404, "inner, outer:/in/empty"},
      {"GET", "/in/later", 500, "inner, outer:/in/later"},
      {"GET", "/in/flux", 500, "inner, outer:/in/flux"},
      {"POST", "/in/json", 415, "inner, outer:/in/json"},
      {"GET", "/in/missing", 404, "outer:"},
      {"GET", "/in/json", 405, "outer:"}};
  for (const auto& [method, target, status, trail] : cases) {
    const auto response = web.request(method, target);
    CHECK(response.status == status);
    CHECK(response.header("trail") == trail);
  }
}

TEST_CASE("a preflight goes through the filters of the route that it asks about") {
  const TestServer web(route().GET("/", [] {}).add(route().PUT("/", [] {}).filter(Stamp{"put"})));
  CHECK(web.request("OPTIONS", "/", {"Access-Control-Request-Method: PUT"}).header("trail") == "put");
  CHECK_FALSE(web.request("OPTIONS", "/", {"Access-Control-Request-Method: GET"}).has_header("trail"));
}

TEST_CASE("before can change the request, wait, or refuse it") {
  const TestServer web(route()
                           .GET("/", [](Attribute<"user"> user) { return *user; })
                           .before([](const ServerRequest& request) {
                             if (request.query().empty()) throw ResponseStatusException(401);
                           })
                           .before([](ServerRequest request) {
                             return mono::delay(1ms).map(
                                 [request](std::int64_t) { return request.with_attribute("user", "ada"); });
                           }));
  CHECK(web.get("/?token").body == "ada");
  CHECK(web.get("/").status == 401);
}

TEST_CASE("on_error catches a failure wherever it arises before the head, and filters see its response") {
  const auto broken = [](const ServerRequest&, const HandlerFunction&) -> ServerResponse { throw OutOfStock(); };
  const TestServer web(failing_routes()
                           .nest("/filter", route().GET("/", [] {}).filter(broken))
                           .filter(Stamp{"seen"})
                           .on_error<OutOfStock>([](const OutOfStock&, const ServerRequest& request) {
                             return ResponseEntity(409, std::string(request.path()));
                           }));
  for (const char* path : {"/throws", "/later", "/mono-body", "/flux", "/filter"}) {
    const auto response = web.get(path);
    CHECK(response.status == 409);
    CHECK(response.body == path);
    CHECK(response.header("trail") == "seen");
  }
}

TEST_CASE("a stream that a filter makes is treated as a handler's is") {
  const auto own_stream = [](const ServerRequest& request, const HandlerFunction&) {
    const auto respond = [fails = request.path().ends_with("fails")] {
      return ServerResponse::ok().body(fails ? flux::error<int>(OutOfStock()) : flux::range(1, 3));
    };
    return request.query().empty() ? respond() : mono::defer(respond).subscribe_on(bounded_elastic());
  };
  RouterFunction routes = route().after(stamp_after("seen")).filter(own_stream);
  const support::CapturedLog log;
  const TestServer unhandled(routes);
  const TestServer handled(routes.on_error<OutOfStock>(answer("handled")));
  for (const std::string query : {"", "?elsewhere"}) {
    CHECK(handled.get("/works" + query).body == "[1,2,3]");
    CHECK(handled.get("/fails" + query).body == "handled");
    const auto response = unhandled.get("/fails" + query);
    CHECK(response.status == 500);
    CHECK(response.header("trail") == "seen");
  }
}

TEST_CASE("a stream is subscribed to once, whatever threads its filters pass it through") {
  const Shared<int> subscriptions;
  const auto elsewhere = [](const ServerRequest& request, const HandlerFunction& next) {
    return next(request).publish_on(bounded_elastic());
  };
  const auto numbers = [=] {
    return flux::defer([=] { return flux::range(subscriptions.update([](int& count) { return ++count; }), 3); });
  };
  const TestServer web(route().GET("/", numbers).filter(elsewhere).filter(Stamp{"seen"}).filter(elsewhere));
  CHECK(web.get("/").body == "[1,2,3]");
  CHECK(subscriptions.get() == 1);
}

TEST_CASE("the most specific on_error wins, and then the innermost") {
  const TestServer web(
      route()
          .nest("/a", failing_routes().on_error(answer("inner any")).on_error<ShopError>(answer("inner shop")))
          .nest("/b", failing_routes())
          .on_error(answer("outer any"))
          .on_error<std::exception>(answer("outer exception"))
          .on_error<ShopError>(answer("outer shop"))
          .on_error<OutOfStock>(answer("outer stock")));
  CHECK(web.get("/a/throws").body == "outer stock");
  CHECK(web.get("/a/shop").body == "inner shop");
  CHECK(web.get("/a/unavailable").body == "outer exception");
  CHECK(web.get("/a/other").body == "inner any");
  CHECK(web.get("/b/shop").body == "outer shop");
  CHECK(web.get("/b/other").body == "outer any");
}

TEST_CASE("a catch-all leaves 4xx answers alone, but a handler for their own type gets them") {
  RouterFunction routes = failing_routes().on_error(answer("any")).on_error<std::runtime_error>(answer("runtime"));
  const TestServer web(routes);
  CHECK(web.get("/number").status == 400);
  CHECK(web.get("/empty").status == 404);
  CHECK(web.get("/missing").status == 404);
  CHECK(web.post("/empty", "").status == 405);

  const TestServer own(routes.on_error<ResponseStatusException>(
      [](const ResponseStatusException& error) { return ResponseEntity(error.status, std::string("own")); }));
  for (const char* path : {"/number", "/empty", "/missing"}) CHECK(own.get(path).body == "own");
}

TEST_CASE("an error handler can return a problem, but its own failure is a logged 500 that no other handles") {
  const support::CapturedLog log;
  const TestServer web(
      failing_routes()
          .filter(Stamp{"seen"})
          .on_error<ShopError>([](const ShopError&) { return ResponseStatusException(409, "closed"); })
          .on_error<OutOfStock>([](const OutOfStock&) -> ServerResponse { throw std::logic_error("bug"); })
          .on_error(answer("any")));
  CHECK(web.get("/shop").body_has(R"("status":409,"detail":"closed")"));
  const auto response = web.get("/throws");
  CHECK(response.status == 500);
  CHECK(response.body_has("request_id"));
  CHECK_FALSE(response.body_has("secret"));
  CHECK(log.contains("on_error failed with: bug; it was handling: secret"));
}

}  // namespace route_scope_tests
