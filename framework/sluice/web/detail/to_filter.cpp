#include <sluice/web/detail/to_filter.hpp>

#include <sluice/web/detail/then_response.hpp>
#include <sluice/web/error_response.hpp>

namespace sluice::detail {

FilterFunction before_filter(Function<Mono<ServerRequest>(const ServerRequest&)> change) {
  return [change = std::move(change)](const ServerRequest& request, const HandlerFunction& next) {
    return call_for_response([&] {
      Mono<ServerRequest> changed = change(request);
      if (const ServerRequest* ready = changed.state().ready_value()) return next(*ready);
      return changed.flat_map(next);
    });
  };
}

FilterFunction after_filter(Function<Mono<ServerResponse>(const ServerRequest&, ServerResponse&)> change) {
  return [change = std::move(change)](const ServerRequest& request, const HandlerFunction& next) {
    Mono<ServerResponse> result = next(request);
    if (ServerResponse* ready = result.state().ready_value()) return change(request, *ready);
    if (result.state().ready_error() == nullptr) {
      result = result.switch_if_empty(mono::defer([] { return mono::error<ServerResponse>(nothing_found()); }));
    }
    result = resume_response({"after"}, std::move(result),
                             [request](const Error& error) { return error_response(error, request).build(); });
    return then_response({"after"}, std::move(result),
                         [change, request](ServerResponse& response) { return change(request, response); });
  };
}

Mono<ServerResponse> problem_response(const ResponseStatusException& problem, const ServerRequest& request) {
  return error_response(problem, request).build();
}

}  // namespace sluice::detail
