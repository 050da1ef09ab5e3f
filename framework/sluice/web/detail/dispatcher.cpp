#include <sluice/web/detail/dispatcher.hpp>

#include <sluice/reactive/detail/dispatch.hpp>
#include <sluice/web/detail/open_stream.hpp>
#include <sluice/web/detail/pending_response.hpp>
#include <sluice/web/detail/random_bits.hpp>
#include <sluice/web/detail/send_response.hpp>
#include <sluice/web/error_response.hpp>

namespace sluice::detail {

Dispatcher::Dispatcher(const RouterFunction& router, const std::shared_ptr<Environment>& environment)
    : routes_(router, environment), last_id_(random_bits()) {}

void Dispatcher::serve(http::Exchange& exchange, http::RequestHead&& head) noexcept {
  const ServerRequest request(make_ref<RequestState>(std::move(head), exchange, ++last_id_));
  const HandlerFunction& handler = routes_.match(*request.state());
  const Dispatch dispatch(request.state()->route->context);
  Mono<ServerResponse> result = handler(request);
  const ContextScope scope(request.state()->context());
  result.state().settle();
  if (const ServerResponse* ready = result.state().ready_value(); ready != nullptr && !is_streamed(*ready)) {
    return send_response(request, *ready);
  }
  if (const Error* error = result.state().ready_error()) return send_response(request, error_response(*error, request));
  respond_when_ready(request, std::move(result).source());
}

}  // namespace sluice::detail
