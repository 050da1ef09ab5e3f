#include <doctest/doctest.h>
#include <sluice/web.hpp>
#include <support/captured_log.hpp>
#include <support/test_server.hpp>

#include <map>

namespace parameter_tests {

using namespace sluice;
using namespace std::chrono_literals;
using support::TestServer;

enum class Size { small, large };

struct Line {
  std::string sku;
  int count;

  static void rules(Rules<Line>& check) {
    check(&Line::sku).matches("[A-Z]{2}[0-9]+");
    check(&Line::count).range(1, 9);
  }
};

struct Order {
  std::string customer;
  std::vector<Line> lines;
  std::optional<float> discount;
  std::optional<std::map<std::string, Line>> gifts;

  static void rules(Rules<Order>& check) {
    check(&Order::customer).not_blank().max_length(3);
    check(&Order::lines).min_length(1);
    check(&Order::discount).positive().max(0.1F);
  }
};

struct Search {
  int from;
  int to = 10;
  std::optional<Size> size;
  std::vector<std::string> tag;
  bool exact;

  static void rules(Rules<Search>& check) {
    check(&Search::from).min(1);
    check(&Search::to).must([](int to, const Search& all) { return to >= all.from; }, "must not be before from");
  }
};

struct Tenant {
  std::string name;
};

struct Account {
  int number;
};

struct Greeter {
  std::string greet(const Path<"name">& name) const { return greeting + *name; }
  std::string greeting;
};

}  // namespace parameter_tests

template <>
struct sluice::json::Mapping<parameter_tests::Search> {
  static constexpr auto members = json::members(json::member(&parameter_tests::Search::to).named("until").or_default());
};

template <>
struct sluice::HandlerParameter<parameter_tests::Tenant> {
  static Extracted<parameter_tests::Tenant> extract(const ServerRequest& request) {
    if (const auto name = request.header("x-tenant")) return parameter_tests::Tenant{std::string(*name)};
    return ResponseStatusException(401);
  }
};

template <>
struct sluice::HandlerParameter<parameter_tests::Account> {
  static Mono<parameter_tests::Account> extract(const ServerRequest& request) {
    const int number = request.query_param<int>("account").value_or(0);
    return mono::delay(std::chrono::milliseconds(1))
        .map([number](std::int64_t) { return parameter_tests::Account{number}; })
        .filter([](const parameter_tests::Account& account) { return account.number > 0; });
  }
};

namespace parameter_tests {

/// The fields that a 400 lists, each followed by a space.
std::string failed_fields(const support::Response& response) {
  REQUIRE(response.status == 400);
  CHECK(response.header("content-type") == "application/problem+json");
  std::string fields;
  const json::Value problem = json::parse<json::Value>(response.body).value();
  for (const json::Value& error : problem["errors"].as_array()) fields += error["field"].as_string() + ' ';
  return fields;
}

TEST_CASE("typed parameters come from the path, query, headers and cookies, in any order") {
  const TestServer web(route().GET("/{id}", [](const Header<"X-Size", Size>& size, Query<"q"> q, ServerRequest request,
                                               Path<"id", long>&& id, Cookie<"seen", int> seen) {
    return json::Array{*id, *q, *size == Size::large, *seen, request.path()};
  }));
  CHECK(web.get("/%37?q=a+b%26&q=c", {"x-size: LARGE", "Cookie: a=1; seen=3"}).body == R"([7,"a b&",true,3,"/%37"])");

  const auto refused = web.get("/seven", {"X-Size: huge"});
  CHECK(failed_fields(refused) == "X-Size q id seen ");
  CHECK(refused.body_has("expected one of small, large"));
  CHECK(refused.body_has("q: missing: expected text"));
  CHECK(refused.body_has("id: expected a whole number"));
  CHECK(failed_fields(web.get("/9223372036854775808?q=", {"X-Size: small", "Cookie: seen=1"})) == "id ");
}

TEST_CASE("a parameter can be optional or repeated") {
  const TestServer web(
      route().GET("/", [](Query<"n", std::optional<int>> n, Query<"id", std::vector<int>> ids,
                          Query<"tag[]", std::vector<std::string>> tags, Header<"Via", std::vector<std::string>> via) {
        return json::to_string(*n) + json::to_string(*ids) + json::to_string(*tags) + json::to_string(*via);
      }));
  CHECK(web.get("/").body == "null[][][]");
  CHECK(web.get("/?n=&id=").body == "null[][][]");
  CHECK(web.get("/?n=+2&id=1,%202&&id=3&tag[]={a|b^},c&tag%5B%5D=", {"Via: a, b", "Via:", "via: c"}).body ==
        R"(2[1,2,3]["{a|b^},c",""]["a","b","c"])");
  CHECK(failed_fields(web.get("/?n=x&id=1&id=y")) == "n id ");
}

TEST_CASE("a query or a form is read as a struct, and its rules are checked") {
  const TestServer web(
      route().GET("/", [](QueryParams<Search> search) { return *search; }).POST("/", [](Form<Search> search) {
        return *search;
      }));
  const auto post = [&](const std::string& fields) {
    return web.post("/", fields, {"Content-Type: application/x-www-form-urlencoded"});
  };
  const std::pair<std::string, std::string> good[] = {
      {"from=2", R"({"from":2,"until":10,"size":null,"tag":[],"exact":false})"},
      {"exact=on&tag=a+b&until=3&size=Small&from=3&tag=c&other=1",
       R"({"from":3,"until":3,"size":"small","tag":["a b","c"],"exact":true})"}};
  for (const auto& [fields, expected] : good) {
    CHECK(web.get("/?" + fields).body == expected);
    CHECK(post(fields).body == expected);
  }
  const std::pair<std::string, std::string> bad[] = {
      {"size=x", "from size "}, {"from=0&until=-1&exact=x", "exact from until "}, {"from=11", "until "}};
  for (const auto& [fields, expected] : bad) {
    CHECK(failed_fields(web.get("/?" + fields)) == expected);
    CHECK(failed_fields(post(fields)) == expected);
  }
}

TEST_CASE("a body is validated all the way down, and listed with the other parameters") {
  const TestServer web(route().POST("/{id}", [](Body<Order> order, Path<"id", int> id) {
    return ResponseEntity<int>::created("/orders/" + std::to_string(*id), order->lines[0].count);
  }));
  const auto made = web.post("/4", R"({"customer":"Zoë","lines":[{"sku":"AB1","count":9}],"discount":0.1})");
  CHECK(made.status == 201);
  CHECK(made.header("location") == "/orders/4");
  CHECK(made.body == "9");

  const auto refused = web.post("/x", R"({"customer":" ","discount":0,"gifts":{"a":{"sku":"AB1","count":0}},
      "lines":[{"sku":"AB1","count":1},{"sku":"AB1x","count":10}]})");
  CHECK(failed_fields(refused) == R"(id customer discount lines[1].sku lines[1].count gifts["a"].count )");
  CHECK(refused.body_has("lines[1].count: must be at most 9"));
  CHECK(failed_fields(web.post("/1", R"({"customer":"Anna","lines":[]})")) == "customer lines ");
  CHECK(failed_fields(web.post("/x", R"({"customer":1,"lines":[]})")) == "id customer ");
  CHECK(failed_fields(web.post("/1", "")) == "body ");
  CHECK(web.post("/x", "{}", {"Content-Type: text/csv"}).status == 415);
}

TEST_CASE("the list of failures is capped") {
  const std::vector<FieldError> errors = validate(std::vector<Line>(5000));
  REQUIRE(errors.size() == 100);
  CHECK(errors.back().field == "[49].count");
}

TEST_CASE("a body can be a Mono, a Flux, optional or text") {
  const TestServer web(
      route()
          .POST("/mono", [](Body<Mono<Line>> line) { return line->map(&Line::count); })
          .POST("/flux", [](Body<Flux<Line>> lines) { return lines->map(&Line::count).collect_list(); })
          .POST("/optional", [](Body<std::optional<Line>> line) { return line->has_value(); })
          .POST("/text", [](Body<std::string> text) { return *std::move(text); }));
  const std::string good = R"({"sku":"AB1","count":2})";
  const std::string bad = R"({"sku":"AB1","count":0})";
  CHECK(web.post("/mono", good).body == "2");
  CHECK(failed_fields(web.post("/mono", bad)) == "count ");
  CHECK(web.post("/flux", "[" + good + "," + good + "]").body == "[2,2]");
  CHECK(failed_fields(web.post("/flux", good + "\n" + bad, {"Content-Type: application/x-ndjson"})) == "[1].count ");
  CHECK(web.post("/optional", "").body == "false");
  CHECK(failed_fields(web.post("/optional", bad)) == "count ");
  CHECK(web.post("/text", "a\"b").body == "a\"b");
}

TEST_CASE("a parameter of the user's own may be ready or awaited, and its refusal outranks bad fields") {
  const TestServer web(route().POST("/", [](Query<"n", int> n, const Account& account, Tenant tenant, Body<int> body) {
    return tenant.name + std::to_string(*n + account.number + *body);
  }));
  CHECK(web.post("/?n=1&account=20", "300", {"X-Tenant: t"}).body == "t321");
  CHECK(web.post("/?account=20", "x").status == 401);
  CHECK(web.post("/?account=0", "300", {"X-Tenant: t"}).status == 404);
  CHECK(failed_fields(web.post("/?account=x", "true", {"X-Tenant: t"})) == "n account body ");
}

TEST_CASE("a retried handler gets its parameters afresh") {
  const auto calls = std::make_shared<int>(0);
  const TestServer web(route()
                           .GET("/",
                                [calls](Query<"q"> q, Account) {
                                  if (++*calls == 1) throw std::runtime_error("first");
                                  return *q;
                                })
                           .filter([](const ServerRequest& request, const HandlerFunction& next) {
                             Mono<ServerResponse> result = next(request);
                             return result.on_error_resume([result](const Error&) { return result; });
                           }));
  CHECK(web.get("/?account=1&q=text").body == "text");
}

TEST_CASE("a filter's attribute reaches the handler") {
  const support::CapturedLog log;
  const TestServer web(route()
                           .GET("/", [](Attribute<"n", int> n) { return *n; })
                           .GET("/maybe", [](Attribute<"n", std::optional<int>> n) { return n->value_or(0); })
                           .before([](const ServerRequest& request) {
                             return request.query().empty() ? request : request.with_attribute("n", 5);
                           }));
  CHECK(web.get("/?set").body == "5");
  CHECK(web.get("/maybe?set").body == "5");
  CHECK(web.get("/maybe").body == "0");
  CHECK(web.get("/").status == 500);
  CHECK(log.contains("no filter has set the request attribute"));
}

int twice(Path<"n", int> n) noexcept { return *n * 2; }

TEST_CASE("a handler can be a member function, a plain function or a generic lambda") {
  const Greeter borrowed{"c "};
  const TestServer web(route()
                           .GET("/a/{name}", {&Greeter::greet, Greeter{"a "}})
                           .GET("/b/{name}", {&Greeter::greet, std::make_shared<Greeter>(Greeter{"b "})})
                           .GET("/c/{name}", {&Greeter::greet, &borrowed})
                           .GET("/twice/{n}", twice)
                           .GET("/auto", [](const auto& request) { return request.path(); }));
  CHECK(web.get("/a/x").body + web.get("/b/y").body + web.get("/c/z").body == "a xb yc z");
  CHECK(web.get("/twice/4").body == "8");
  CHECK(web.get("/auto").body == "/auto");
}

TEST_CASE("each kind of result has its status and body") {
  const TestServer web(
      route()
          .GET("/void", [] {})
          .GET("/mono-void", [] { return mono::empty<void>(); })
          .GET("/empty", [] { return mono::empty<int>(); })
          .GET("/empty-later", [] { return mono::delay(1ms).filter([](std::int64_t) { return false; }); })
          .GET("/nullopt", [] { return std::optional<Line>(); })
          .GET("/optional", [] { return std::optional<std::string>("text"); })
          .GET("/struct", [] { return Line{"a", 1}; })
          .GET("/response", [] { return ServerResponse::accepted(); })
          .GET("/entity", [] { return mono::just(ResponseEntity(202, flux::range(1, 2)).header("X-A", "b")); })
          .GET("/bare-entity", []() -> ResponseEntity<int> { return ServerResponse::status(410); })
          .GET("/publisher", [] { return flux::range(1, 3).to_publisher(); })
          .GET("/problem", [] { return ResponseStatusException(409, "taken"); }));
  const std::tuple<const char*, int, const char*> cases[] = {
      {"/void", 204, ""},        {"/mono-void", 204, ""},       {"/optional", 200, "text"},
      {"/response", 202, ""},    {"/entity", 202, "[1,2]"},     {"/struct", 200, R"({"sku":"a","count":1})"},
      {"/bare-entity", 410, ""}, {"/publisher", 200, "[1,2,3]"}};
  for (const auto& [path, status, body] : cases) {
    const auto response = web.get(path);
    CHECK(response.status == status);
    CHECK(response.body == body);
  }
  for (const char* path : {"/empty", "/empty-later", "/nullopt"}) CHECK(web.get(path).status == 404);
  CHECK(web.get("/entity").header("x-a") == "b");
  CHECK(web.get("/problem").body_has(R"("status":409,"detail":"taken")"));
}

}  // namespace parameter_tests
