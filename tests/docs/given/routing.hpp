// What the samples of routing.md take for granted.
struct Product {
  long id;
  std::string name;
};
struct Products {
  Mono<Product> find_by_id(long id) const;
  Flux<Product> find_by_name(const std::string& name) const;
  Mono<Product> save(const Product& product) const;
};
struct ProductController {
  explicit ProductController(Products products);
  Mono<Product> find(Path<"id", long> id) const;
};
struct OutOfStock : std::runtime_error {
  using runtime_error::runtime_error;
};
struct Tenant {
  std::string name;
};
struct Room {
  int beds;
};
using Clock = std::chrono::steady_clock;
using Handler = Mono<ServerResponse>(ServerRequest);
Handler upload, both, as_csv, as_json;
extern const Products products, repository;
extern const RouterFunction beta_routes;
