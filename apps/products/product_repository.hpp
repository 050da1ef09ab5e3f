#pragma once

#include <products/product.hpp>
#include <sluice/data.hpp>

namespace products {

/// The scripts that make the table and its first three products.
std::vector<sluice::data::Migration> schema();

class ProductRepository : public sluice::data::Repository<Product> {
 public:
  explicit ProductRepository(const sluice::data::Database& database)
      : Repository(database, "products"), database_(database) {}

  sluice::Flux<Product> find_by_name(std::string_view part) const;
  /// Cheapest first.
  sluice::Flux<Product> find_in_stock() const;
  sluice::Flux<Product> find_cheaper_than(double price) const;
  /// False, and nothing changes, unless the product has that many.
  sluice::Mono<bool> take_from_stock(ProductId id, std::int64_t quantity) const;

 private:
  sluice::data::Database database_;
};

}  // namespace products
