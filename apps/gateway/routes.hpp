#pragma once

#include <gateway/shop_client.hpp>
#include <sluice/web.hpp>

namespace gateway {

sluice::RouterFunction routes(const ShopClient& shop);

}  // namespace gateway
