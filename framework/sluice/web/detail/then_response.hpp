#pragma once

#include <sluice/web/server_response.hpp>

// Steps after a handler that need no reactive stage if its result is ready.
namespace sluice::detail {

/// Goes on with the Mono that `next(response)` returns.
template <class F>
Mono<ServerResponse> then_response(Site site, Mono<ServerResponse> result, F next) {
  if (ServerResponse* ready = result.state().ready_value()) return next(*ready);
  if (result.state().ready_error() != nullptr) return result;
  return Mono<ServerResponse>(continue_with(site, std::move(result).source(), [next = std::move(next)](Item item) {
    return next(item.as<ServerResponse>()).source();
  }));
}

/// Goes on with the Mono that `resume(error)` returns.
template <class F>
Mono<ServerResponse> resume_response(Site site, Mono<ServerResponse> result, F resume) {
  if (result.state().ready_value() != nullptr) return result;
  if (const Error* error = result.state().ready_error()) return resume(*error);
  return Mono<ServerResponse>(
      on_error_resume(site, std::move(result).source(),
                      [resume = std::move(resume)](const Error& error) { return resume(error).source(); }));
}

}  // namespace sluice::detail
