#pragma once

#include <products/product.hpp>
#include <sluice/data/database.hpp>

#include <memory>

namespace products {

/// What the routes need. Whatever takes an id, apart from `remove`, fails with ProductNotFound if no product has it.
class ProductService {
 public:
  virtual ~ProductService() = default;

  virtual sluice::Flux<Product> all() const = 0;
  virtual sluice::Flux<Product> search(const std::string& name) const = 0;
  virtual sluice::Flux<Product> available() const = 0;
  virtual sluice::Flux<Product> cheaper_than(double price) const = 0;
  virtual sluice::Mono<Product> find(ProductId id) const = 0;

  virtual sluice::Mono<Product> create(const ProductDetails& details) const = 0;
  virtual sluice::Mono<Product> replace(ProductId id, const ProductDetails& details) const = 0;
  virtual sluice::Mono<void> remove(ProductId id) const = 0;
  /// False if there is too little stock. `quantity` is at least 1.
  virtual sluice::Mono<bool> purchase(ProductId id, std::int64_t quantity) const = 0;

  /// Whether it can reach what it depends on.
  virtual sluice::Mono<bool> is_ready() const = 0;
};

/// Brings the database's schema up to date first, and waits for that.
std::shared_ptr<const ProductService> product_service(const sluice::data::Database& database);

}  // namespace products
