#include <sluice/web/filters/handler_timeout.hpp>

namespace sluice {

StockFilter handler_timeout(Duration limit) {
  if (limit <= Duration::zero()) throw std::invalid_argument("handler_timeout: the limit must be above zero");
  const Error too_slow = ResponseStatusException(503, "the request took too long");
  return {[limit, too_slow](const ServerRequest& request, const HandlerFunction& next) {
    Mono<ServerResponse> result = next(request);
    if (result.state().ready_value() != nullptr) return result;
    return result.timeout(limit, mono::error<ServerResponse>(too_slow));
  }};
}

}  // namespace sluice
