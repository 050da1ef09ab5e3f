#include <doctest/doctest.h>
#include <sluice/web.hpp>
#include <support/test_server.hpp>

#include <fstream>
#include <map>

namespace {

using namespace sluice;

enum class Colour { red, green };

struct Category {
  std::string name;
  std::vector<Category> children;

  static void rules(Rules<Category>& check) { check(&Category::name).not_blank().matches("[a-z ]+").max_length(8); }
};

struct Product {
  std::uint8_t stock;
  double price;
  std::optional<Colour> colour;
  std::optional<std::chrono::sys_days> since;
  std::optional<std::map<std::string, std::array<int, 2>>> sizes;
  Category category;

  static void rules(Rules<Product>& check) {
    check(&Product::stock).max(100).must([](int stock) { return stock != 13; }, "must not be 13");
    check(&Product::price).positive();
  }
};

template <class T>
struct Page {
  std::vector<T> items;
};

struct Paging {
  int page;
  std::optional<int> size;
  bool reversed;

  static void rules(Rules<Paging>& check) { check(&Paging::size).range(1, 50); }
};

namespace archive {
struct Product {
  long id;
};
}  // namespace archive

struct Tenant {};

}  // namespace

template <>
struct sluice::HandlerParameter<Tenant> {
  using Reads = Header<"X-Tenant">;
  static Tenant extract(const ServerRequest& /*request*/) { return {}; }
};

namespace {

RouterFunction shop() {
  using namespace predicates;
  RouterFunction products =
      route()
          .GET("", [](QueryParams<Paging>, Query<"tag", std::vector<std::string>>) { return Page<Product>{}; })
          .POST("", [](Body<Product> product) { return ResponseEntity(201, *product); })
          .PUT("", [](Body<Flux<Product>>) {})
          .GET("/{id}",
               [](Path<"id", long>, Tenant, Cookie<"c", std::optional<int>>) { return mono::empty<Product>(); })
          .summary("One product")
          .DELETE("/{sku:[A-Z]+}", [] { return mono::empty<void>(); })
          .GET("/all", [] { return flux::empty<Product>(); })
          .GET("/news", [] { return flux::empty<ServerSentEvent<std::string>>(); });
  return route()
      .nest("/products", products)
      .nest("/meta", route().openapi("/openapi.json", {.title = "Shop", .version = "2"}))
      .POST("/search", [](Form<Paging>) { return archive::Product{}; })
      .GET("/report", query_param("year"), [] { return "a,b"; })
      .produces("text/csv")
      .GET("/report", [] { return 1; })
      .PUT("/files/*/{*path}", [](Body<Flux<DataBuffer>>) { return ServerResponse::accepted(); })
      .route(header("X-Debug"), [] {});
}

json::Value parsed(std::string_view text) { return json::parse<json::Value>(text).value(); }

const json::Value& document() {
  static const json::Value served = parsed(support::TestServer(shop()).get("/meta/openapi.json").body);
  return served;
}

/// `steps` are keys with spaces between them.
void check_part(std::string_view steps, std::string_view expected) {
  const json::Value* part = &document();
  for (std::string_view rest = steps; !rest.empty();) part = &(*part)[http::take_until(rest, ' ')];
  CHECK_MESSAGE((*part == parsed(expected)), steps, " is ", json::to_string(*part));
}

std::string keys(const json::Value& object) {
  std::string all;
  for (const auto& member : object.as_object()) all += member.first + ' ';
  return all;
}

TEST_CASE("one line serves the document of the whole server") {
  CHECK(document() == parsed(openapi_document(shop(), {.title = "Shop", .version = "2"})));
  check_part("info", R"({"title":"Shop","version":"2"})");
  CHECK(keys(document()["paths"]) ==
        "/search /report /files/{segment2}/{path} /products /products/{id} /products/all /products/news ");
  CHECK(keys(document()["paths"]["/products"]) == "get post put ");
  check_part("paths /products/{id} get operationId", R"("getProductsById")");
  check_part("paths /products/{id} get summary", R"("One product")");
}

TEST_CASE("parameters are described from their types") {
  check_part("paths /products/{id} get parameters", R"([
      {"name":"id","in":"path","required":true,"schema":{"type":"integer","format":"int64"}},
      {"name":"X-Tenant","in":"header","required":true,"schema":{"type":"string"}},
      {"name":"c","in":"cookie","required":false,"schema":{"type":"integer","format":"int32"}}])");
  check_part("paths /products/{id} delete parameters",
             R"j([{"name":"id","in":"path","required":true,"schema":{"type":"string","pattern":"^(?:[A-Z]+)$"}}])j");
  check_part("paths /products get parameters", R"([
      {"name":"page","in":"query","required":true,"schema":{"type":"integer","format":"int32"}},
      {"name":"size","in":"query","required":false,
       "schema":{"type":"integer","format":"int32","minimum":1,"maximum":50}},
      {"name":"reversed","in":"query","required":false,"schema":{"type":"boolean"}},
      {"name":"tag","in":"query","required":false,"schema":{"type":"array","items":{"type":"string"}}}])");
}

TEST_CASE("structs become components, with their rules, even if they contain themselves or share a name") {
  CHECK(keys(document()["components"]["schemas"]) == "Product Page_Product Product2 Colour Category ProblemDetails ");
  check_part("components schemas Category", R"({"type":"object","required":["name","children"],"properties":{
      "name":{"type":"string","pattern":"\\S","allOf":[{"pattern":"^(?:[a-z ]+)$"}],"maxLength":8},
      "children":{"type":"array","items":{"$ref":"#/components/schemas/Category"}}}})");
  check_part("components schemas Product2 properties stock",
             R"({"type":"integer","format":"int32","minimum":0,"maximum":100,"description":"must not be 13"})");
  check_part("components schemas Product2 properties since", R"({"type":["string","null"],"format":"date"})");
  check_part("components schemas Colour", R"({"type":"string","enum":["red","green"]})");
}

TEST_CASE("bodies, results, streams and problems are described") {
  const json::Value& paths = document()["paths"];
  const std::string list = R"({"type":"array","items":{"$ref":"#/components/schemas/Product2"}})";
  check_part("paths /products put requestBody content application/x-ndjson schema", list);
  check_part("paths /products/all get responses 200 content application/json schema", list);
  check_part("paths /products/all get responses 200 content text/event-stream schema items properties data",
             R"({"type":"string","contentMediaType":"application/json",
                 "contentSchema":{"$ref":"#/components/schemas/Product2"}})");
  check_part("paths /search post requestBody content application/x-www-form-urlencoded schema required", R"(["page"])");
  check_part("paths /files/{segment2}/{path} put requestBody content", R"({"application/octet-stream":{"schema":{}}})");
  CHECK(keys(paths["/products/news"]["get"]["responses"]["200"]["content"]) == "text/event-stream ");
  CHECK(keys(paths["/products"]["post"]["responses"]) == "2XX 400 415 default ");
  CHECK(keys(paths["/products/all"]["get"]["responses"]) == "200 406 default ");
  CHECK(keys(paths["/products/{id}"]["get"]["responses"]) == "200 400 404 default ");
  CHECK(keys(paths["/products/{id}"]["delete"]["responses"]) == "204 default ");
}

TEST_CASE("routes that only a condition tells apart share an operation") {
  CHECK(keys(document()["paths"]["/report"]["get"]["responses"]["200"]["content"]) == "text/csv application/json ");
  check_part("paths /report get parameters",
             R"([{"name":"year","in":"query","required":false,"schema":{"type":"string"}}])");
}

TEST_CASE("the server enforces the rules, and its answers are saved for the public validator") {
  const support::TestServer web(shop());
  const json::Value good = parsed(R"({"stock":1,"price":2.5,"colour":null,"since":"2024-05-17","sizes":{"s":[1,2]},
      "category":{"name":"pens","children":[{"name":"red pens","children":[]}]}})");
  const std::tuple<const char*, const char*, int> changes[] = {
      {"colour", R"("green")", 201},
      {"stock", "100", 201},
      {"stock", "101", 400},
      {"price", "0", 400},
      {"colour", R"("blue")", 400},
      {"sizes", R"({"s":[1]})", 400},
      {"category", R"({"name":"a","children":[{"name":" ","children":[]}]})", 400}};
  json::Value sample = json::Object{{"document", document()}};
  for (const auto& [member, value, status] : changes) {
    json::Value request = good;
    request[member] = parsed(value);
    const support::Response response = web.post("/products", json::to_string(request));
    CHECK(response.status == status);
    sample["exchanges"].push_back(json::Object{
        {"path", "/products"}, {"request", request}, {"status", response.status}, {"response", parsed(response.body)}});
  }
  CHECK((std::ofstream(SLUICE_OPENAPI_SAMPLE) << json::to_string(sample) << std::flush).good());
}

}  // namespace
