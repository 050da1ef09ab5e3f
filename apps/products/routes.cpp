#include <products/routes.hpp>

using namespace sluice;

namespace products {

struct Purchase {
  std::int64_t quantity;

  static void rules(Rules<Purchase>& check) { check(&Purchase::quantity).min(1); }
};

struct ErrorBody {
  std::chrono::system_clock::time_point timestamp;
  int status;
  std::string error;
  std::string message;
};

namespace {

ResponseEntity<Product> created(const Product& product) {
  return ResponseEntity<Product>::created("/api/products/" + std::to_string(product.id), product);
}

ResponseEntity<std::string> purchase_outcome(bool succeeded) {
  if (succeeded) return {200, "Purchase successful"};
  return {400, "Insufficient stock"};
}

ResponseEntity<ErrorBody> not_found(const ProductNotFound& error) {
  const auto now = std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
  return {404, {now, 404, "Not Found", error.what()}};
}

RouterFunction product_api(const std::shared_ptr<const ProductService>& service) {
  using Id = Path<"id", ProductId>;
  using Details = Body<ProductDetails>;

  const auto search = [service](Query<"name"> name) { return service->search(*name); };
  const auto cheaper_than = [service](Query<"price", double> price) { return service->cheaper_than(*price); };
  const auto create = [service](Details details) { return service->create(*details).map(created); };
  const auto replace = [service](Id id, Details details) { return service->replace(*id, *details); };
  const auto purchase = [service](Id id, QueryParams<Purchase> order) {
    return service->purchase(*id, order->quantity).map(purchase_outcome);
  };

  RouterFunction api;
  api.GET("", [service] { return service->all(); }).summary("List the products");
  api.GET("/search", search).summary("Find products by a part of their name");
  api.GET("/available", [service] { return service->available(); }).summary("List those in stock, cheapest first");
  api.GET("/cheaper-than", cheaper_than).summary("List those below a price");
  api.GET("/{id}", [service](Id id) { return service->find(*id); }).summary("Read a product");
  api.POST("", create).summary("Add a product");
  api.PUT("/{id}", replace).summary("Replace a product's details");
  api.DELETE("/{id}", [service](Id id) { return service->remove(*id); }).summary("Remove a product");
  api.POST("/{id}/purchase", purchase).summary("Buy some of a product");
  api.on_error<ProductNotFound>(not_found);
  // Such as text with a NUL in it.
  api.on_error<data::ValueError>(
      [](const data::ValueError& error) { return ResponseStatusException(400, error.what()); });
  return api;
}

}  // namespace

RouterFunction routes(const std::shared_ptr<const ProductService>& service) {
  const Metrics metrics;
  return route()
      .nest("/api/products", product_api(service))
      .add(health({.checks = {{"database", [service] { return service->is_ready(); }}}}))
      .add(metrics.routes())
      .filter(metrics.filter())
      .openapi("/openapi.json", {.title = "Products"});
}

}  // namespace products
