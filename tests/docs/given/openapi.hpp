// What the samples of openapi.md take for granted.
struct Product {
  long id;
};
struct Products {
  Mono<Product> find_by_id(long id) const;
};
extern const Products products;
