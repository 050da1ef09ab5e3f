#pragma once

#include <products/product_service.hpp>
#include <sluice/web.hpp>

namespace products {

/// The API under /api/products, with health, metrics and OpenAPI.
sluice::RouterFunction routes(const std::shared_ptr<const ProductService>& service);

}  // namespace products
