#include <products/product_service.hpp>

#include <products/product_repository.hpp>

using namespace sluice;

namespace products {
namespace {

Mono<Product> or_not_found(const Mono<Product>& product, ProductId id) {
  return product.switch_if_empty(mono::defer([id] { return mono::error<Product>(ProductNotFound(id)); }));
}

class StoredProducts final : public ProductService {
 public:
  explicit StoredProducts(const data::Database& database) : database_(database), products_(database) {}

  Flux<Product> all() const override { return products_.find_all(); }
  Flux<Product> search(const std::string& name) const override { return products_.find_by_name(name); }
  Flux<Product> available() const override { return products_.find_in_stock(); }
  Flux<Product> cheaper_than(double price) const override { return products_.find_cheaper_than(price); }
  Mono<Product> find(ProductId id) const override { return or_not_found(products_.find_by_id(id), id); }

  Mono<Product> create(const ProductDetails& details) const override {
    return products_.save({.name = details.name, .price = details.price, .stock = details.stock});
  }

  Mono<Product> replace(ProductId id, const ProductDetails& details) const override {
    return or_not_found(products_.update({id, details.name, details.price, details.stock}), id);
  }

  Mono<void> remove(ProductId id) const override { return products_.delete_by_id(id); }

  Mono<bool> purchase(ProductId id, std::int64_t quantity) const override {
    return products_.take_from_stock(id, quantity).flat_map([product = find(id)](bool taken) {
      return taken ? mono::just(true) : product.then_return(false);
    });
  }

  Mono<bool> is_ready() const override { return database_.ping().then_return(true); }

 private:
  data::Database database_;
  ProductRepository products_;
};

}  // namespace

std::shared_ptr<const ProductService> product_service(const data::Database& database) {
  database.migrate(schema()).block();
  return std::make_shared<const StoredProducts>(database);
}

}  // namespace products
