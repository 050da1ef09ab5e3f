// The filters that decide who gets in: CORS, authentication, limits, the time-out and forwarded headers.
#include <doctest/doctest.h>

#include <sluice/http/base64.hpp>
#include <sluice/web.hpp>
#include <support/captured_log.hpp>
#include <support/test_server.hpp>

#include <atomic>

using namespace sluice;
using namespace std::chrono_literals;

namespace guard_filters {

struct User {
  std::string name;
  std::optional<std::chrono::system_clock::time_point> expires_at;
};

Mono<User> check_credential(const Credential& credential) {
  const auto now = std::chrono::system_clock::now();
  if (credential.secret == "brief") return mono::just(User{"brief", now + 500ms});
  if (credential.secret == "stale") return mono::just(User{"stale", now - 1s});
  if (credential.secret != "s3:cret") return mono::empty();
  return mono::just(User{credential.user.empty() ? "token" : credential.user, {}}).subscribe_on(bounded_elastic());
}

Mono<ServerResponse> endless_events() {
  return ServerResponse::ok().content_type(media::event_stream).body(flux::never<int>());
}

RouterFunction guarded(AuthenticationOptions options) {
  return route()
      .GET("/me", [](Principal<User> user) { return user->name; })
      .POST("/me", [](Principal<User> user) { return user->name; })
      .GET("/events", &endless_events)
      .filter(authenticate(std::move(options), &check_credential));
}

RouterFunction open_routes() {
  return route()
      .GET("/ok", [] { return "ok"; })
      .GET("/boom", []() -> int { throw std::runtime_error("boom"); })
      .GET("/events", &endless_events);
}

const support::HeaderLines shop_preflight = {"Origin: https://shop.example", "Access-Control-Request-Method: POST",
                                             "Access-Control-Request-Headers: authorization, content-type"};

TEST_CASE("CORS is closed unless configured") {
  for (const RouterFunction& routes : {open_routes(), open_routes().filter(cors({}))}) {
    const support::TestServer web(routes);
    CHECK_FALSE(web.get("/ok", {"Origin: https://shop.example"}).has_header("Access-Control-Allow-Origin"));
    CHECK_FALSE(web.request("OPTIONS", "/ok", shop_preflight).has_header("Access-Control-Allow-Origin"));
  }
}

TEST_CASE("CORS grants only listed origins, on errors and streams too, and always varies on Origin") {
  const support::CapturedLog quiet;
  const support::TestServer web(
      open_routes().filter(cors({.origins = {"HTTPS://Shop.Example:443/", "https://*.apps.example"},
                                 .credentials = true,
                                 .expose_headers = {"ETag"}})));
  for (const char* path : {"/ok", "/boom", "/missing", "/events"}) {
    CAPTURE(path);
    const auto head = web.send("GET", path, {"Origin: https://shop.example"}).read_head();
    CHECK(head.header("Access-Control-Allow-Origin") == "https://shop.example");
    CHECK(head.header("Access-Control-Allow-Credentials") == "true");
    CHECK(head.header("Access-Control-Expose-Headers") == "ETag");
    CHECK(head.header("Vary") == "Origin");
  }
  CHECK(web.get("/ok", {"Origin: https://a.b.apps.example"}).has_header("Access-Control-Allow-Origin"));
  for (const std::string origin : {"http://shop.example", "https://shop.example.evil", "https://evilapps.example",
                                   "https://.apps.example", "https://evil/.apps.example", "null"}) {
    CAPTURE(origin);
    CHECK_FALSE(web.get("/ok", {"Origin: " + origin}).has_header("Access-Control-Allow-Origin"));
  }
  CHECK(web.get("/ok").header("Vary") == "Origin");
}

TEST_CASE("CORS answers a preflight before authentication, wherever it is declared") {
  const StockFilter shop = cors({.origins = {"https://shop.example"}});
  const auto nested = route().add(route().POST("/me", [] {}).filter(shop)).filter(authenticate({}, &check_credential));
  for (const RouterFunction& routes : {RouterFunction(guarded({}).filter(shop)), nested}) {
    const support::TestServer web(routes);
    const auto preflight = web.request("OPTIONS", "/me", shop_preflight);
    CHECK(preflight.status == 204);
    CHECK(preflight.header("Access-Control-Allow-Headers") == "authorization, content-type");
    CHECK(preflight.header("Access-Control-Max-Age") == "1800");
    const auto refused = web.post("/me", "", {"Origin: https://shop.example"});
    CHECK(refused.status == 401);
    CHECK(refused.header("Access-Control-Allow-Origin") == "https://shop.example");
  }
}

TEST_CASE("a preflight for a method or header that is not allowed is refused by name") {
  const auto refusal = [](CorsOptions options) {
    options.origins = {"*"};
    return support::TestServer(open_routes().filter(cors(options))).request("OPTIONS", "/ok", shop_preflight);
  };
  CHECK(refusal({.methods = {HttpMethod::GET}}).body_has("the method \\\"POST\\\""));
  CHECK(refusal({.headers = {"Authorization"}}).body_has("the header \\\"content-type\\\""));
  CHECK(refusal({.headers = {"Authorization", "Content-Type"}}).header("Access-Control-Allow-Origin") == "*");
}

TEST_CASE("settings that could never work are refused at once") {
  CHECK_THROWS_AS(cors({.origins = {"*"}, .credentials = true}), std::invalid_argument);
  CHECK_THROWS_AS(cors({.origins = {"shop.example"}}), std::invalid_argument);
  CHECK_THROWS_AS(cors({.origins = {"https://shop.example/app"}}), std::invalid_argument);
  CHECK_THROWS_AS(authenticate({.bearer = false}, &check_credential), std::invalid_argument);
  CHECK_THROWS_AS(rate_limit({}), std::invalid_argument);
  CHECK_THROWS_AS(concurrency_limit(0), std::invalid_argument);
  CHECK_THROWS_AS(handler_timeout(0s), std::invalid_argument);
  for (const char* network : {"proxy", "10.0.0.0/33", "10.0.0.0/", "::1/129", ""}) {
    CHECK_THROWS_AS(forwarded({.proxies = {network}}), std::invalid_argument);
  }
}

TEST_CASE("a principal comes from a bearer or basic header, a cookie or a query token") {
  const support::TestServer web(guarded({.basic = true, .cookie = "session", .query = "token"}));
  CHECK(web.get("/me", {"Authorization: bEaReR  s3:cret"}).body == "token");
  CHECK(web.get("/me", {"Authorization: Basic YWRtaW46czM6Y3JldA=="}).body == "admin");
  CHECK(web.get("/me", {"Cookie: a=b; session=s3:cret"}).body == "token");
  CHECK(web.get("/me?token=s3%3Acret").body == "token");
  CHECK(web.post("/me?token=s3%3Acret", "").status == 401);
}

TEST_CASE("a missing, wrong, stale or unlisted credential gets 401 with a challenge") {
  const support::TestServer web(guarded({}));
  for (const std::string header :
       {"Accept: */*", "Authorization: Bearer wrong", "Authorization: Bearer stale", "Authorization: Bearer",
        "Authorization: Basic YWRtaW46czM6Y3JldA==", "Cookie: session=s3:cret"}) {
    CAPTURE(header);
    const auto response = web.get("/me?token=s3:cret", {header});
    CHECK(response.status == 401);
    CHECK(response.header("WWW-Authenticate") == "Bearer realm=\"api\"");
  }
}

TEST_CASE("base64 is read with or without padding, and nothing else is") {
  CHECK(http::decode_base64("YQ==") == "a");
  CHECK(http::decode_base64("YWI") == "ab");
  CHECK(http::decode_base64("/+8A") == std::string("\xff\xef\0", 3));
  for (const char* bad : {"Y", "Y=Q=", "YW I", "YW-_"}) CHECK_FALSE(http::decode_base64(bad));
}

TEST_CASE("a stream ends with a failure when its credential expires, and the token stays out of the log") {
  const support::CapturedLog log;
  const support::TestServer web(guarded({.query = "token"}).filter(access_log()));
  const auto response = web.get("/events?token=brief");
  CHECK(response.status == 200);
  CHECK(response.body_has("event: failure"));
  CHECK(response.body_has("the credential has expired"));
  CHECK_FALSE(response.finished);
  CHECK(support::eventually([&] { return log.contains("path=/events "); }));
  CHECK_FALSE(log.contains("brief"));
}

TEST_CASE("the rate limit is per client and shared by the loops") {
  const auto by_header = [](const ServerRequest& request) { return std::string(request.header("X-Key").value_or("")); };
  const support::TestServer web(
      open_routes().filter(rate_limit({.requests = 2, .period = 1h, .key = by_header, .max_clients = 2})), {}, 2);
  const auto status_for = [&](const std::string& key) { return web.get("/ok", {"X-Key: " + key}).status; };
  CHECK(status_for("a") == 200);
  CHECK(status_for("a") == 200);
  const auto refused = web.get("/ok", {"X-Key: a"});
  CHECK(refused.status == 429);
  CHECK(std::stoi(refused.header("Retry-After")) > 1500);
  CHECK(status_for("b") == 200);
  // Clients past the bound share one allowance.
  CHECK(std::vector{status_for("c"), status_for("d"), status_for("e"), status_for("b")} ==
        std::vector{200, 200, 429, 200});
}

TEST_CASE("a rate-limited client gets its allowance back") {
  const support::TestServer web(open_routes().filter(rate_limit({.requests = 1, .period = 200ms})));
  REQUIRE(support::eventually([&] { return web.get("/ok").status == 429; }));
  CHECK(support::eventually([&] { return web.get("/ok").status == 200; }));
}

TEST_CASE("a concurrency slot lasts until the body ends, and a refused EventSource is told to retry") {
  const support::TestServer web(open_routes().filter(concurrency_limit(1)));
  CHECK(web.get("/ok").status == 200);
  support::Client stream = web.send("GET", "/events");
  REQUIRE(stream.read_head().status == 200);
  CHECK(web.get("/ok").status == 503);
  const auto browser = web.get("/events", {"Accept: text/event-stream"});
  CHECK(browser.status == 200);
  CHECK(browser.body == "retry: 1000\n\n");
  stream.close();
  CHECK(support::eventually([&] { return web.get("/ok").status == 200; }));
}

TEST_CASE("the handler time-out cancels a slow handler and leaves a stream that has begun alone") {
  std::atomic<int> cancelled = 0;
  const support::TestServer web(
      route()
          .GET("/slow", [&] { return mono::never<int>().do_on_cancel([&] { ++cancelled; }); })
          .GET("/silent", [&] { return flux::never<int>().do_on_cancel([&] { ++cancelled; }); })
          .GET(
              "/late",
              [] { return ServerResponse::ok().content_type(media::event_stream).body(flux::interval(400ms).take(1)); })
          .filter(handler_timeout(200ms)));
  CHECK(web.get("/slow").status == 503);
  CHECK(web.get("/silent").status == 503);
  CHECK(cancelled == 2);
  CHECK(web.get("/late").body_has("data: 0"));
}

TEST_CASE("forwarded headers count only from named proxies, and only as far back as those go") {
  const std::string direct = support::Protocol::under_test().tls ? "127.0.0.1 https inner" : "127.0.0.1 http inner";
  const auto seen = [](ForwardedOptions options, const support::HeaderLines& headers) {
    const auto describe = [](ServerRequest request) {
      return request.remote_address().host() + ' ' + std::string(request.scheme()) + ' ' + std::string(request.host());
    };
    support::HeaderLines all = headers;
    all.emplace_back("Host: inner");
    return support::TestServer(route().GET("/", describe).filter(forwarded(std::move(options)))).get("/", all).body;
  };
  const support::HeaderLines chain = {"X-Forwarded-For: 192.0.2.66, 203.0.113.7", "X-Forwarded-For: 198.51.100.129",
                                      "X-Forwarded-Proto: HTTPS", "X-Forwarded-Host: shop.example",
                                      "Forwarded: for=192.0.2.1"};
  CHECK(seen({.proxies = {"198.51.100.0/24"}}, chain) == direct);
  CHECK(seen({.proxies = {"127.0.0.1"}}, chain) == "198.51.100.129 https shop.example");
  CHECK(seen({.proxies = {"127.0.0.0/8", "198.51.100.128/25"}}, chain) == "203.0.113.7 https shop.example");
  CHECK(seen({.proxies = {"127.0.0.1", "198.51.100.0/25"}}, chain) == "198.51.100.129 https shop.example");
  CHECK(seen({.proxies = {"127.0.0.1"}}, {"X-Forwarded-For: unknown", "X-Forwarded-Host: a/b"}) == direct);
  CHECK(seen({.proxies = {"127.0.0.1"}, .headers = ForwardedHeaders::standard},
             {R"(Forwarded: for="192.0.2.66, For="[2001:db8::1]:4711";proto=https)", "X-Forwarded-For: 192.0.2.2"}) ==
        "2001:db8::1 https inner");
}

}  // namespace guard_filters
