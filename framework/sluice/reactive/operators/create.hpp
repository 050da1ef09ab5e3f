#pragma once

#include <sluice/reactive/context.hpp>
#include <sluice/reactive/demand.hpp>
#include <sluice/reactive/detail/function.hpp>
#include <sluice/reactive/detail/recipe.hpp>
#include <sluice/reactive/emit_result.hpp>
#include <sluice/reactive/error.hpp>
#include <sluice/reactive/overflow_strategy.hpp>

#include <optional>

namespace sluice::detail {

/// What the copies of one emitter share. When the last is gone, a stream that has not ended fails.
class EmitterCore : public Counted {
 public:
  /// An element that is not taken goes to the subscriber's discard hook.
  virtual EmitResult next(Item item) noexcept = 0;
  /// An error that is not taken is logged.
  virtual EmitResult end(std::optional<Error> error) noexcept = 0;

  virtual Demand requested() const noexcept = 0;
  virtual bool is_cancelled() const noexcept = 0;
  virtual const Context& context() const noexcept = 0;

  virtual void on_request(Function<void(Demand)> callback) = 0;
  virtual void on_cancel(Function<void()> callback) = 0;
  virtual void on_dispose(Function<void()> callback) = 0;
};

using StartEmitting = Function<void(Ref<EmitterCore>)>;

/// Calls `start` at each subscription. Elements beyond demand are dealt with by `overflow`, and the end waits
/// behind those that are kept.
Source create_flux(Site site, StartEmitting start, OverflowStrategy overflow);

/// The same, where the first element ends the stream. It is kept until it is requested.
Source create_mono(Site site, StartEmitting start);

}  // namespace sluice::detail
