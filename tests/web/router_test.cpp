#include <doctest/doctest.h>
#include <sluice/web.hpp>
#include <support/captured_log.hpp>
#include <support/test_server.hpp>

#include <atomic>

namespace router_tests {

using namespace sluice;
using namespace sluice::predicates;
using support::TestServer;

RouteHandler says(const char* text) {
  return [text] { return text; };
}

struct Case {
  const char* method;
  const char* target;
  /// The body of a 200, or else the status.
  const char* answer;
  support::HeaderLines headers;
};

void check_cases(const RouterFunction& routes, const std::vector<Case>& cases) {
  const TestServer web(routes);
  for (const Case& sent : cases) {
    const support::Response response = web.request(sent.method, sent.target, sent.headers);
    INFO(std::string(sent.method), " ", std::string(sent.target), " ", json::to_string(sent.headers));
    CHECK((response.status == 200 ? response.body : std::to_string(response.status)) == sent.answer);
  }
}

std::string start_up_error(const RouterFunction& routes) {
  try {
    const TestServer web(routes);
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return "started";
}

TEST_CASE("the most specific pattern wins, whatever the order") {
  check_cases(route()
                  .GET("/**", says("anything"))
                  .GET("/items/{*rest}", says("rest"))
                  .GET("/items/{id}", says("variable"))
                  .GET("/items/*/parts", says("wildcard"))
                  .GET("/items/{id:[0-9]{2}}", says("regex"))
                  .GET("/items/{name:[^/]+\\.txt}/raw", says("file"))
                  .GET("/items/search", says("literal")),
              {{"GET", "/items/search", "literal"},
               {"GET", "/items/s%65arch", "literal"},
               {"GET", "/items/42", "regex"},
               {"GET", "/items/4%32", "regex"},
               {"GET", "/items/421", "variable"},
               {"GET", "/items/a.txt/raw", "file"},
               {"GET", "/items/search/parts", "wildcard"},
               {"GET", "/items/42/parts", "wildcard"},
               {"GET", "/items/42/other", "rest"},
               {"GET", "/items", "rest"},
               {"GET", "/Items/search", "anything"}});
}

TEST_CASE("a path is split first and decoded once, and a plus is a space only in the query") {
  check_cases(
      route().GET("/{a}", [](Path<"a"> a, Query<"q", std::optional<std::string>> q) { return *a + q->value_or(""); }),
      {{"GET", "/a%2Fb", "a/b"},
       {"GET", "/a/b", "404"},
       {"GET", "/a%20b+c", "a b+c"},
       {"GET", "/%252F", "%2F"},
       {"GET", "/x?q=a+b%2B%2525", "xa b+%25"},
       {"GET", "/x?q=[a]{b}|^", "x[a]{b}|^"},
       {"GET", "/%zz", "400"}});
}

TEST_CASE("the rest of a path never climbs, and holds no slash that was encoded") {
  check_cases(route().GET("/files/{*path}", [](Path<"path"> rest) { return "<" + *rest + ">"; }),
              {{"GET", "/files", "<>"},
               {"GET", "/files//a%20b//c..d/", "<a b/c..d>"},
               {"GET", "/files/%252e%252e/a", "<%2e%2e/a>"},
               {"GET", "/files/a/../b", "404"},
               {"GET", "/files/%2e%2E/b", "404"},
               {"GET", "/files/./b", "404"},
               {"GET", "/files/a%2Fb", "404"},
               {"GET", "/files/a%5Cb", "404"},
               {"GET", "/files/a%00", "404"}});
}

TEST_CASE("empty segments do not count, in a request, a pattern or a prefix") {
  check_cases(route()
                  .GET("", says("root"))
                  .nest("api/", route().nest("/v1", route().GET("items/", says("items")).GET("/", says("v1")))),
              {{"GET", "/", "root"},
               {"GET", "//", "root"},
               {"GET", "/api/v1", "v1"},
               {"GET", "/api/v1/", "v1"},
               {"GET", "//api///v1/items//", "items"},
               {"GET", "/api/v1items", "404"}});
}

TEST_CASE("a regular expression that would make others backtrack answers a long path") {
  const TestServer web(route().GET("/{a:(a*)*b}", says("found")));
  CHECK(web.get("/" + std::string(8000, 'a')).status == 404);
  CHECK(web.get("/" + std::string(8000, 'a') + "b").body == "found");
}

TEST_CASE("a look-up considers only the routes on its path") {
  std::atomic<int> considered = 0;
  const RequestPredicate counted([&](const ServerRequest&) { return ++considered > 0; });
  RouterFunction routes;
  for (int i = 0; i < 300; ++i) {
    routes.route(counted && (path("/a" + std::to_string(i)) || path("/b" + std::to_string(i) + "/{id}")),
                 says("found"));
  }
  CHECK(TestServer(routes).get("/b299/1").body == "found");
  CHECK(considered == 1);
}

TEST_CASE("a wrong method gets 405 with Allow, and HEAD and OPTIONS are automatic") {
  std::atomic<bool> subscribed = false;
  auto stream = flux::defer([&] {
    subscribed = true;
    return flux::range(1, 3);
  });
  const TestServer web(route()
                           .GET("/a/{id}", says("text"))
                           .DELETE("/a/b", [] {})
                           .GET("/stream", [stream] { return stream; })
                           .GET("/own", accept(media::json), says("get"))
                           .HEAD("/own", [] { return ServerResponse::accepted(); })
                           .OPTIONS("/own", says("options")));
  for (const auto& [verb, status] : {std::pair{"POST", 405}, std::pair{"OPTIONS", 204}}) {
    const auto response = web.request(verb, "/a/b");
    CHECK(response.status == status);
    CHECK(response.header("allow") == "GET, HEAD, DELETE, OPTIONS");
  }
  CHECK(web.request("OPTIONS", "/missing").status == 404);
  CHECK(web.request("HEAD", "/a/1").header("content-length") == "4");
  CHECK(web.request("HEAD", "/stream").status == 200);
  CHECK_FALSE(subscribed);
  CHECK(web.request("HEAD", "/own").status == 202);
  CHECK(web.request("OPTIONS", "/own").body == "options");
}

TEST_CASE("a predicate that fails gives 415 for the content type, 406 for Accept, and otherwise 404") {
  const char* json_in = "Content-Type: Application/JSON; charset=utf-8";
  const RouterFunction routes =
      route()
          .POST("/a", query_param("v") && (content_type(media::json) || content_type("image/*")) && accept("text/*"),
                says("taken"))
          .GET("/a", says("get"));
  check_cases(routes, {{"POST", "/a?v", "taken", {json_in}},
                       {"POST", "/a?v=1", "taken", {"Content-Type: image/png", "Accept: a/b, text/csv"}},
                       {"POST", "/a?v", "415", {"Content-Type: text/csv", "Accept: a/b"}},
                       {"POST", "/a?v", "415"},
                       {"POST", "/a?v", "406", {json_in, "Accept: a/b, text/csv;q=0"}},
                       {"POST", "/a", "404", {"Content-Type: text/csv"}},
                       {"PUT", "/a", "405"}});
  CHECK(TestServer(routes).post("/a?v", "x").body_has("expected Content-Type application/json or image/*"));
}

TEST_CASE("predicates combine, and a route with more conditions is tried first") {
  const RequestPredicate is_long([](const ServerRequest& request) { return request.path_variable("id").size() > 3; });
  check_cases(route()
                  .GET("/v", says("plain"))
                  .GET("/v", header("X-Version", "2") || query_param("v", "a b"), says("two"))
                  .GET("/n/{id}", !is_long, says("short"))
                  .route(path("/m") && !method(HttpMethod::GET), says("not get"))
                  .route((method(HttpMethod::PUT) || method(HttpMethod::PATCH)) && path("/w"), says("write"))
                  .nest(path("/admin") && header("X-Admin"), route().route(!path("/secret/**"), says("admin"))),
              {{"GET", "/v", "plain", {"X-Version: 1"}},
               {"GET", "/v", "two", {"X-Version: 1", "x-version: 2"}},
               {"GET", "/v?v=a+b", "two"},
               {"GET", "/n/abc", "short"},
               {"GET", "/n/abcd", "404"},
               {"DELETE", "/m", "not get"},
               {"GET", "/m", "405"},
               {"PATCH", "/w", "write"},
               {"POST", "/w", "405"},
               {"POST", "/admin/x/y", "admin", {"X-Admin: 1"}},
               {"POST", "/admin/x/y", "404"},
               {"GET", "/admin//s%65cret/y", "404", {"X-Admin: 1"}}});
}

TEST_CASE("a predicate that throws is a logged 500, even under a negation") {
  const support::CapturedLog log;
  const RequestPredicate broken([](const ServerRequest&) -> bool { throw std::runtime_error("no database"); });
  check_cases(route().GET("/", !broken, says("taken")), {{"GET", "/", "500"}});
  CHECK(log.contains("no database"));
}

TEST_CASE("Accept chooses among what routes produce") {
  const TestServer web(
      route()
          .GET("/report", [] { return std::vector{1}; })
          .produces("application/vnd.report+json")
          .GET("/report", [] { return mono::delay(std::chrono::milliseconds(1)).map([](auto) { return "1,"; }); })
          .produces("text/csv")
          .GET("/numbers", [] { return flux::range(1, 2); })
          .produces(media::event_stream)
          .produces(media::ndjson)
          .GET("/one", [] { return 1; })
          .produces(media::event_stream)
          .GET("/gone", [] { return ServerResponse::status(410).body("gone"); })
          .produces("text/csv"));
  CHECK(web.get("/report").header("content-type") == "application/vnd.report+json");
  const auto table = web.get("/report", {"Accept: */*;q=0.8, text/csv"});
  CHECK(table.header("content-type") == "text/csv");
  CHECK(table.header("vary") == "Accept");
  CHECK(table.body == "1,");
  CHECK(web.get("/report", {"Accept: text/html"}).status == 406);
  CHECK(web.get("/numbers").body.starts_with("data: 1\n\n"));
  CHECK(web.get("/numbers", {"Accept: application/x-ndjson"}).body == "1\n2\n");
  CHECK(web.get("/numbers", {"Accept: application/json"}).status == 406);
  CHECK(web.get("/one").body.starts_with("data: 1\n\n"));
  CHECK(web.get("/gone").header("content-type") == media::text);
}

TEST_CASE("a route that can never match fails at start-up with both source lines") {
  const int line = __LINE__;
  const RouterFunction first = route().GET("/items/{id}", says("a"));
  const RouterFunction second = route().GET("*/", says("b"));
  const std::string error = start_up_error(route().add(first).nest("items", second));
  CHECK(error == "GET (router_test.cpp:" + std::to_string(line + 2) +
                     ") /items/* can never match, because GET (router_test.cpp:" + std::to_string(line + 1) +
                     ") /items/{id} takes the same requests");
}

struct BadRule {
  std::string code;
  static void rules(Rules<BadRule>& check) { check(&BadRule::code).matches("("); }
};

TEST_CASE("a wrong route fails at start-up, saying where and why") {
  const RouteHandler any = says("");
  const std::pair<RouterFunction, const char*> cases[] = {
      {route().GET("/{id}", [](Path<"key">) {}), R"(takes Path<"key">, but /{id} has no {key})"},
      {route().GET("/{id:(}", any), "is not a regular expression"},
      {route().GET("/{id:}", any), "is neither plain text"},
      {route().GET("/{name}.json", any), "is neither plain text"},
      {route().GET("/*.png", any), "is neither plain text"},
      {route().GET("/{open", any), "is neither plain text"},
      {route().GET("/{*rest}/more", any), "nothing can follow"},
      {route().nest("/{id}", route().GET("/{id}", any)), "appears twice"},
      {route().nest(!path("/{"), route()), "is neither plain text"},
      {route().nest(method(HttpMethod::PUT), route().GET("/", any)), "can never match"},
      {route().GET("/", header("A") && accept("a/b"), any).GET("/", header("a"), any).produces("A/B"), "never match"},
      {route().GET("/{a:x+}", any).GET("/{b:x+}", any), "can never match"},
      {route().POST("/", [](Body<std::vector<BadRule>>) {}), "is not a regular expression"}};
  for (const auto& [routes, reason] : cases) {
    const std::string error = start_up_error(routes);
    INFO(error);
    CHECK(error.contains(reason));
    CHECK(error.contains("(router_test.cpp:"));
  }
  CHECK(start_up_error(route().nest("/{id}", route().GET("/", [](Path<"id">) {}))) == "started");
  CHECK_THROWS_AS(route().produces(media::json), std::invalid_argument);
}

}  // namespace router_tests
