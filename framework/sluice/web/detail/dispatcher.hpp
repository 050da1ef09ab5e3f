#pragma once

#include <sluice/web/detail/route_table.hpp>

namespace sluice::detail {

/// Answers one worker's exchanges from a router. It must outlive that worker's subscriptions.
class Dispatcher final : public http::Service {
 public:
  /// May be made on any thread. Throws std::invalid_argument for a bad route.
  Dispatcher(const RouterFunction& router, const std::shared_ptr<Environment>& environment);

  void serve(http::Exchange& exchange, http::RequestHead&& head) noexcept override;

 private:
  const RouteTable routes_;
  std::uint64_t last_id_;
};

}  // namespace sluice::detail
