#pragma once

#include <sluice/web/rules.hpp>

#include <cstdint>
#include <stdexcept>
#include <string>

namespace products {

using ProductId = std::int64_t;

struct Product {
  ProductId id = 0;
  std::string name;
  double price = 0;
  int stock = 0;

  bool operator==(const Product&) const = default;
};

/// What a client sends to add or change a product. The id is the database's to give.
struct ProductDetails {
  std::string name;
  double price = 0;
  int stock = 0;

  static void rules(sluice::Rules<ProductDetails>& check) {
    check(&ProductDetails::name).not_blank().max_length(255);
    check(&ProductDetails::price).min(0);
    check(&ProductDetails::stock).min(0);
  }
};

struct ProductNotFound : std::runtime_error {
  explicit ProductNotFound(ProductId id) : std::runtime_error("Product not found with id: " + std::to_string(id)) {}
};

}  // namespace products
