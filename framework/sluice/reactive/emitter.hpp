#pragma once

#include <sluice/reactive/context.hpp>
#include <sluice/reactive/operators/create.hpp>

namespace sluice {

namespace detail {

/// What FluxEmitter and MonoEmitter both have.
class Emitter {
 public:
  explicit Emitter(Ref<EmitterCore> core) noexcept : core_(std::move(core)) {}

  /// Fails the stream, after the values that are waiting. An error that comes too late is logged.
  EmitResult error(Error failure) const noexcept { return core_->end(std::move(failure)); }

  bool is_cancelled() const noexcept { return core_->is_cancelled(); }
  /// The subscriber's Context.
  Context context() const noexcept { return core_->context(); }

  // Callbacks run on the subscriber's scheduler, and are destroyed when the stream ends.

  /// Calls `callback(count)` for the demand that is unmet now, and then for each request.
  void on_request(Function<void(Demand)> callback) const { core_->on_request(std::move(callback)); }
  /// Calls `callback()` if the subscriber cancels; here and now if it already has.
  void on_cancel(Function<void()> callback) const { core_->on_cancel(std::move(callback)); }
  /// Calls `callback()` once the stream has ended in any way; here and now if it already has.
  void on_dispose(Function<void()> callback) const { core_->on_dispose(std::move(callback)); }

 protected:
  Ref<EmitterCore> core_;
};

}  // namespace detail

/// Feeds one subscriber of a `flux::create`. A cheap handle, safe to copy and to call from any threads at once.
/// If every copy is destroyed before the stream is ended, the subscriber gets an IllegalStateError.
template <class T>
class FluxEmitter : public detail::Emitter {
 public:
  using Emitter::Emitter;

  /// Never waits. A value that is refused goes to `do_on_discard`.
  EmitResult next(T value) const noexcept { return core_->next(detail::Item::of(value)); }
  /// Completes the stream, after the values that are waiting.
  EmitResult complete() const noexcept { return core_->end(std::nullopt); }

  /// How many more values the subscriber has asked for.
  Demand requested() const noexcept { return core_->requested(); }
};

/// Gives one subscriber of a `mono::create` its result: the first signal wins. A handle like FluxEmitter.
template <class T>
class MonoEmitter : public detail::Emitter {
 public:
  using Emitter::Emitter;

  EmitResult success(detail::Element<T> value) const noexcept { return core_->next(detail::Item::of(value)); }
  /// Completes with no value.
  EmitResult success() const noexcept { return core_->end(std::nullopt); }
};

}  // namespace sluice
