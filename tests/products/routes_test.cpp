#include <doctest/doctest.h>
#include <products/routes.hpp>
#include <sluice/test.hpp>
#include <sluice/test/web_test_client.hpp>

namespace {

using namespace products;
using namespace sluice;
using namespace std::chrono_literals;
using test::StepVerifier;
using test::WebTestClient;

const Product laptop{1, "Laptop", 999.99, 10};

/// Knows only the laptop, and shows its arguments in its answers.
struct FakeService final : ProductService {
  Flux<Product> all() const override { return flux::just(laptop).concat_with(flux::never<Product>()); }
  Flux<Product> search(const std::string& name) const override { return flux::just(Product{.name = name}); }
  Flux<Product> available() const override { return flux::just(laptop); }
  Flux<Product> cheaper_than(double price) const override { return flux::just(Product{.price = price}); }

  Mono<Product> find(ProductId id) const override {
    return id == laptop.id ? mono::just(laptop) : mono::error<Product>(ProductNotFound(id));
  }

  Mono<Product> create(const ProductDetails& details) const override {
    return mono::just(Product{7, details.name, details.price, details.stock});
  }

  Mono<Product> replace(ProductId id, const ProductDetails& details) const override {
    return find(id).then_return(Product{id, details.name, details.price, details.stock});
  }

  Mono<void> remove(ProductId id) const override {
    removed = id;
    return mono::empty();
  }

  Mono<bool> purchase(ProductId id, std::int64_t quantity) const override {
    return find(id).then_return(quantity <= laptop.stock);
  }

  Mono<bool> is_ready() const override { return mono::just(ready); }

  mutable ProductId removed = 0;
  bool ready = true;
};

struct Api {
  const std::shared_ptr<FakeService> service = std::make_shared<FakeService>();
  const WebTestClient client = WebTestClient::bind_to_router(routes(service));
};

TEST_CASE_FIXTURE(Api, "the list is sent as it comes") {
  const auto response = client.get("/api/products").accept("application/x-ndjson").exchange();
  StepVerifier::create(response.body_to_flux<Product>()).expect_next(laptop).expect_no_event(1s).then_cancel().verify();
}

TEST_CASE_FIXTURE(Api, "queries reach the service with their values") {
  client.get("/api/products/1").exchange().expect_json(R"({"id":1,"name":"Laptop","price":999.99,"stock":10})");
  client.get("/api/products/available").exchange().expect_body_list({laptop});
  client.get("/api/products/search").query("name", "50% off").exchange().expect_body_list({Product{.name = "50% off"}});
  client.get("/api/products/cheaper-than?price=9.5").exchange().expect_body_list({Product{.price = 9.5}});
  for (const char* bad : {"search", "cheaper-than", "cheaper-than?price=low", "laptop"}) {
    client.get(std::string("/api/products/") + bad).exchange().expect_status(400);
  }
}

TEST_CASE_FIXTURE(Api, "products are added, replaced and removed") {
  const ProductDetails pen{"Pen", 1.5, 3};
  client.post("/api/products").body(pen).exchange().expect_status(201).expect_header("Location", "/api/products/7");
  client.post("/api/products").body(laptop).exchange().expect_status(201).json_path("$.id").is_equal_to(7);
  client.put("/api/products/1").body(Product{5, "Pen", 1.5, 3}).exchange().expect_body(Product{1, "Pen", 1.5, 3});
  client.delete_("/api/products/1").exchange().expect_status(204);
  CHECK(service->removed == 1);
  for (const ProductDetails& bad :
       {ProductDetails{" ", 1, 1}, ProductDetails{"a", -1, 1}, ProductDetails{"a", 1, -1}}) {
    client.post("/api/products").body(bad).exchange().expect_status(400);
  }
}

TEST_CASE_FIXTURE(Api, "a purchase says how it went, and needs a quantity of at least 1") {
  const auto buy = [&](const std::string& query) { return client.post("/api/products/1/purchase" + query).exchange(); };
  buy("?quantity=10").expect_status(200).expect_body("Purchase successful");
  buy("?quantity=11").expect_status(400).expect_body("Insufficient stock");
  for (const char* bad : {"?quantity=0", "?quantity=-1", "?quantity=1.5", ""}) {
    buy(bad).expect_status(400).json_path("$.errors[0].field").is_equal_to("quantity");
  }
}

TEST_CASE_FIXTURE(Api, "a missing product gets the same body from every route") {
  for (const auto& response :
       {client.get("/api/products/9").exchange(), client.put("/api/products/9").body(laptop).exchange(),
        client.post("/api/products/9/purchase?quantity=1").exchange()}) {
    response.expect_status(404).json_path("$.status").is_equal_to(404);
    response.json_path("$.error").is_equal_to("Not Found");
    response.json_path("$.message").is_equal_to("Product not found with id: 9");
    CHECK(json::parse_iso8601(response.json_path("$.timestamp").value<std::string>()).has_value());
  }
}

TEST_CASE_FIXTURE(Api, "it has health, metrics and OpenAPI") {
  client.get("/health/ready").exchange().expect_status(200);
  service->ready = false;
  client.get("/health/ready").exchange().expect_status(503);
  client.get("/api/products/1").exchange().expect_status(200);
  client.get("/metrics").exchange().expect_body_containing(R"(route="/api/products/{id}",status="200"} 1)");
  client.get("/openapi.json").exchange().json_path("$.paths['/api/products/{id}/purchase'].post").exists();
}

}  // namespace
