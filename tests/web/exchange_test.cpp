#include <doctest/doctest.h>
#include <sluice/web.hpp>
#include <support/captured_log.hpp>
#include <support/test_server.hpp>

using namespace sluice;
using namespace std::chrono_literals;
using support::Response;
using support::TestServer;

namespace {

struct Parcel {
  int id;
  std::string label;
};

auto marks_with(std::string tag) {
  return [tag = std::move(tag)](const ServerRequest& request, const HandlerFunction& next) {
    return next(request).map([tag](ServerResponse response) { return response.header("X-Seen", tag); });
  };
}

}  // namespace

TEST_CASE("each verb reaches its own route, and HEAD, OPTIONS and 405 are automatic") {
  const auto verb = [](const ServerRequest& request) { return std::string(request.method_name()); };
  const TestServer web(
      route().GET("/a", verb).POST("/a", verb).PUT("/a", verb).PATCH("/a", verb).DELETE("/a", verb).GET("/b", verb));
  for (const char* method : {"GET", "POST", "PUT", "PATCH", "DELETE"}) CHECK(web.request(method, "/a").body == method);
  CHECK(web.request("HEAD", "/a").header("content-length") == "4");
  for (const auto& [method, status] : {std::pair("OPTIONS", 204), {"POST", 405}, {"PROPFIND", 405}}) {
    const Response response = web.request(method, "/b");
    CHECK(response.status == status);
    CHECK(response.header("allow") == "GET, HEAD, OPTIONS");
  }
  CHECK(web.request("OPTIONS", "/c").status == 404);
}

TEST_CASE("a path is split and then decoded once, and empty segments do not count") {
  const auto name = [](const ServerRequest& request) { return request.path_variable("name"); };
  const TestServer web(route().nest("api/", route().GET("/{name}", name).GET("a b", [] { return "literal"; })));
  for (const auto& [path, body] : {std::pair("/api/a%2Fb+c%2520", "a/b+c%20"),
                                   {"//api//x/", "x"},
                                   {"/api/a%20b", "literal"},
                                   {"http://example.test/api/y?z", "y"}}) {
    CHECK(web.get(path).body == body);
  }
  for (const char* path : {"/", "/api", "/api/a/b", "/api%2Fx"}) CHECK(web.get(path).status == 404);
}

TEST_CASE("filters wrap their own router's routes, and the outermost also see unmatched requests") {
  const auto ok = [] { return "ok"; };
  const TestServer web(
      route().GET("/out", ok).nest("/in", route().GET("", ok).filter(marks_with("inner"))).filter(marks_with("outer")));
  CHECK(web.get("/in").header("x-seen") == "inner, outer");
  CHECK(web.get("/out").header("x-seen") == "outer");
  CHECK(web.request("OPTIONS", "*").header("x-seen") == "outer");
}

TEST_CASE("a request gives its parts, and still does after its handler has returned") {
  const TestServer web(route().GET("/r/{n}", [](const ServerRequest& request) {
    return mono::just(0).delay_element(1ms).publish_on(bounded_elastic()).map([request](int) {
      return std::string(request.path()) + ' ' + std::string(request.host()) + ' ' + request.route_pattern() + ' ' +
             std::to_string(request.path_variable<int>("n") + request.query_param<int>("add").value_or(0)) + ' ' +
             json::to_string(request.query_params("q")) + ' ' + std::string(request.header("x-a").value_or("none"));
    });
  }));
  CHECK(web.get("/r/%31?add=2&q=a+b&q=[{|^}]", {"Host: h:1", "X-A: \t v \t"}).body ==
        R"(/r/%31 h:1 /r/{n} 3 ["a b","[{|^}]"] v)");
  CHECK(web.get("/r/1?add=").body == "/r/1 localhost /r/{n} 1 [] none");
  const Response bad = web.get("/r/1?add=x");
  CHECK(bad.status == 400);
  CHECK(bad.body_has("add: expected"));
}

TEST_CASE("whatever a handler gives becomes a response") {
  const TestServer web(route()
                           .GET("/text", [] { return "é"; })
                           .GET("/struct", [] { return Parcel{1, "a"}; })
                           .GET("/later", [] { return mono::just(2).delay_element(1ms); })
                           .GET("/empty", [] { return mono::empty<Parcel>(); })
                           .GET("/empty-body", [] { return ServerResponse::ok().body(mono::empty<int>()); })
                           .GET("/void", [] { return mono::empty<void>(); })
                           .GET("/unchanged", [] { return ServerResponse::status(304).body("dropped"); })
                           .GET("/own", [] {
                             return ServerResponse::accepted()
                                 .content_type("a/b")
                                 .header("Content-Length", "99")
                                 .header("Transfer-Encoding", "chunked")
                                 .header("Date", "then")
                                 .body("x");
                           }));
  support::Client client = web.connect();
  const auto summary = [&](const char* path) {
    const Response response = client.request("GET", path);
    CHECK(response.has_header("date"));
    return std::to_string(response.status) + ' ' + response.header("content-type") + ' ' + response.body;
  };
  CHECK(summary("/text") == "200 text/plain; charset=utf-8 é");
  CHECK(summary("/struct") == R"(200 application/json {"id":1,"label":"a"})");
  CHECK(summary("/later") == "200 application/json 2");
  CHECK(summary("/empty").starts_with("404 application/problem+json"));
  CHECK(summary("/empty-body").starts_with("404 application/problem+json"));
  CHECK(summary("/void") == "204  ");
  CHECK(summary("/unchanged").ends_with(' '));
  CHECK(summary("/own") == "202 a/b x");
  CHECK(client.request("GET", "/own").header("date") == "then");
}

TEST_CASE("a JSON body that is missing, bad or of another type is refused with the reason") {
  const TestServer web(route().POST("/", [](const ServerRequest& request) { return request.body_to_mono<Parcel>(); }));
  const std::string good = R"({"id":1,"label":"a"})";
  CHECK(web.post("/", good, {"content-type: Application/JSON; charset=UTF-8"}).body == good);
  CHECK(web.post("/", good, {"Content-Type: text/xml"}).status == 415);
  for (const auto& [body, reason] : {std::pair("", "missing"), {R"({"id":"1","label":"a"})", "id: expected"}}) {
    const Response response = web.post("/", body);
    CHECK(response.status == 400);
    CHECK(response.body_has(reason));
  }
}

TEST_CASE("an error with a status is sent as problem details, with its headers") {
  const TestServer web(
      route().GET("/a", []() -> int { throw ResponseStatusException(409, "it is \"taken\"").header("X-A", "b"); }));
  const Response response = web.get("/a?secret=1");
  CHECK(response.header("content-type") == media::problem_json);
  CHECK(response.header("x-a") == "b");
  CHECK(response.body ==
        R"({"type":"about:blank","title":"Conflict","status":409,"detail":"it is \"taken\"","instance":"/a"})");
}

TEST_CASE("a 500 shows a request id and never the cause, which is logged under that id") {
  const support::CapturedLog log;
  const TestServer web(
      route()
          .GET("/thrown", []() -> int { throw std::runtime_error("secret\nforged line"); })
          .GET(
              "/later",
              [] { return mono::just(1).delay_element(1ms).map([](int) -> int { throw std::logic_error("secret"); }); })
          .GET("/status", []() -> int { throw ResponseStatusException(500, "secret"); })
          .GET("/stream", [] { return flux::error<int>(Error("secret")); })
          .GET("/odd", []() -> int { throw 7; }));
  for (const char* path : {"/thrown", "/later", "/status", "/stream", "/odd"}) {
    const Response response = web.get(path);
    CHECK(response.status == 500);
    CHECK_FALSE(response.body_has("secret"));
    CHECK(log.contains(json::parse<json::Value>(response.body).value()["request_id"].as<std::string>()));
    CHECK(log.contains(std::string("GET ") + path));
  }
  CHECK(log.contains("secret"));
  CHECK_FALSE(log.contains("\nforged"));
}

TEST_CASE("a client's text cannot add a header to the response") {
  const support::CapturedLog log;
  const TestServer web(route().GET(
      "/", [](const ServerRequest& request) { return ServerResponse::see_other(*request.query_param("to")); }));
  CHECK(web.get("/?to=/home").header("location") == "/home");
  for (const char* end : {"%0D%0A", "%0A", "%0D", "%00"}) {
    const Response response = web.get(std::string("/?to=/") + end + "X-Added:1");
    CHECK(response.status == 500);
    CHECK_FALSE(response.has_header("x-added"));
    CHECK_FALSE(response.has_header("location"));
  }
}

TEST_CASE("a filter's Context reaches Mono bodies and every element of a stream, and no other request") {
  const auto user = [] { return Context::current().get_or("user", "nobody"); };
  const auto users = [=] { return flux::range(1, 2).delay_elements(1ms).map([=](int) { return user(); }); };
  const auto as_ada = [](const ServerRequest& request, const HandlerFunction& next) {
    return mono::defer([=] { return next(request); }).context_write([](const Context& context) {
      return context.put("user", std::string("ada"));
    });
  };
  const RouterFunction routes =
      route()
          .GET("/now", user)
          .GET("/stream", users)
          .GET("/hop", [=] { return users().subscribe_on(bounded_elastic()); })
          .POST("/body", [=](const ServerRequest& request) {
            return request.body_to_mono<std::string>().map([=](const std::string&) { return user(); });
          });
  const TestServer web(route().nest("/ada", RouterFunction(routes).filter(as_ada)).nest("/plain", routes));
  support::Client client = web.connect();
  for (const auto& [prefix, name] : {std::pair<std::string, std::string>("/ada", "ada"), {"/plain", "nobody"}}) {
    CHECK(client.request("GET", prefix + "/now").body == name);
    CHECK(client.request("POST", prefix + "/body", {}, std::string(200'000, 'x')).body == name);
    for (const char* path : {"/stream", "/hop"}) {
      CHECK(client.request("GET", prefix + path).body == json::to_string(std::vector{name, name}));
    }
  }
}

TEST_CASE("block() is refused on a loop, and allowed on bounded_elastic") {
  const support::CapturedLog log;
  const auto wait = [] { return mono::just(1).delay_element(1ms).block(); };
  const TestServer web(route().GET("/loop", wait).GET("/off", [=] {
    return mono::from_callable(wait).subscribe_on(bounded_elastic());
  }));
  CHECK(web.get("/loop").status == 500);
  CHECK(log.contains("block"));
  CHECK(web.get("/off").body == "1");
}

TEST_CASE("a handler or callback that holds its loop is named in a warning") {
  const support::CapturedLog log;
  const auto hold = [] { return std::this_thread::sleep_for(130ms), 1; };
  const TestServer web(route().GET("/now/{id}", hold).GET("/later", [=] {
    return mono::just(1).delay_element(1ms).map([=](int) { return hold(); });
  }));
  web.get("/now/1");
  web.get("/later");
  CHECK(support::eventually(
      [&] { return log.contains("GET /now/{id} held its loop") && log.contains("GET /later held its loop"); }));
}
