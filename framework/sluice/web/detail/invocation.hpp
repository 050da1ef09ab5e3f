#pragma once

#include <sluice/web/detail/field_errors.hpp>
#include <sluice/web/server_response.hpp>

#include <memory>
#include <span>

namespace sluice::detail {

/// A parameter that arrives later, and the place to put it.
struct AwaitedParameter {
  Source source;
  void* slot = nullptr;
  void (*keep)(void* slot, Item value) = nullptr;
};

/// One call of a handler that has to wait for some of its parameters.
struct Invocation : Pooled {
  virtual Mono<ServerResponse> call() noexcept = 0;

  Refusal refusal;
  /// One for each parameter. Those that are ready, or have been refused, have no source.
  std::span<AwaitedParameter> parameters;
};

/// Waits for each parameter in turn, then goes on with the handler's result or fails with the refusal.
void subscribe_invocation(std::unique_ptr<Invocation> invocation, Receiver& down) noexcept;

}  // namespace sluice::detail
