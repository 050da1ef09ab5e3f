#include <gateway/routes.hpp>

using namespace sluice;

namespace gateway {

RouterFunction routes(const ShopClient& shop) {
  const auto summarize = [shop](const Order& order) {
    return shop.customer(order.customerId).map([id = order.id](Customer customer) {
      return OrderSummary{id, std::move(customer.name)};
    });
  };
  return route()
      .GET("/orders/{id}", [=](Path<"id", long> id) { return shop.order(*id).flat_map(summarize); })
      .GET("/students", [=] { return ServerResponse::ok().content_type(media::event_stream).body(shop.students()); })
      .filter(tracing());
}

}  // namespace gateway
