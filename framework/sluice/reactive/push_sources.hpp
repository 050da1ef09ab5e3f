#pragma once

#include <sluice/reactive/emitter.hpp>
#include <sluice/reactive/flux.hpp>
#include <sluice/reactive/operators/from_blocking.hpp>

#include <exception>
#include <system_error>

// Ways to make a Mono or a Flux from code that pushes: callbacks, listeners and blocking loops.
namespace sluice {

/// The callback of a `mono::from_callback`. It takes a value, or nothing, after an optional failure.
template <class T>
class Completion {
 public:
  explicit Completion(MonoEmitter<T> emitter) noexcept : emitter_(std::move(emitter)) {}

  void operator()() const { emitter_.success(); }
  void operator()(detail::Element<T> value) const { emitter_.success(std::move(value)); }

  /// A code that is set fails the Mono with a std::system_error.
  template <class... Value>
  void operator()(std::error_code code, Value&&... value) const {
    if (!code) return (*this)(std::forward<Value>(value)...);
    emitter_.error(std::system_error(code));
  }

  template <class... Value>
  void operator()(const std::exception_ptr& failure, Value&&... value) const {
    if (!failure) return (*this)(std::forward<Value>(value)...);
    try {
      std::rethrow_exception(failure);
    } catch (...) {
      emitter_.error(Error::current());
    }
  }

 private:
  MonoEmitter<T> emitter_;
};

namespace mono {

/// Calls `start(MonoEmitter<T>)` at each subscription. The result may come from any thread.
template <class T, class F>
Mono<T> create(F start, detail::Where where = detail::Where::current()) {
  return Mono<T>(
      detail::create_mono({"create", where}, [start = std::move(start)](detail::Ref<detail::EmitterCore> core) {
        MonoEmitter<T> emitter(std::move(core));
        detail::call_with(start, emitter);
      }));
}

/// Calls `start(done)` at each subscription, to pass `done` to a function that calls back once; see Completion.
/// If `start` returns a function, that is called when the subscriber cancels.
template <class T, class F>
Mono<T> from_callback(F start, detail::Where where = detail::Where::current()) {
  auto begin = [start = std::move(start)](const MonoEmitter<T>& emitter) {
    if constexpr (std::is_void_v<std::invoke_result_t<F&, Completion<T>>>) {
      detail::call(start, Completion<T>(emitter));
    } else {
      emitter.on_cancel(detail::call(start, Completion<T>(emitter)));
    }
  };
  return create<T>(std::move(begin), where);
}

}  // namespace mono

namespace flux {

/// Calls `start(FluxEmitter<T>)` at each subscription. Values may come from any thread, with or without demand.
template <class T, class F>
Flux<T> create(F start, OverflowStrategy overflow = OverflowStrategy::buffer(),
               detail::Where where = detail::Where::current()) {
  auto begin = [start = std::move(start)](detail::Ref<detail::EmitterCore> core) {
    FluxEmitter<T> emitter(std::move(core));
    detail::call_with(start, emitter);
  };
  return Flux<T>(detail::create_flux({"create", where}, std::move(begin), overflow));
}

/// Calls `listen(listener)` at each subscription, to register `listener(value)` with a source of events.
/// It returns a function that removes the listener again, which is called when the stream ends.
template <class T, class F>
Flux<T> from_callback(F listen, OverflowStrategy overflow = OverflowStrategy::buffer(),
                      detail::Where where = detail::Where::current()) {
  auto begin = [listen = std::move(listen)](const FluxEmitter<T>& emitter) {
    emitter.on_dispose(detail::call(listen, [emitter](T value) { emitter.next(std::move(value)); }));
  };
  return create<T>(std::move(begin), overflow, where);
}

/// Runs `produce(emit, stop)`, or `produce(emit)`, on `scheduler` at each subscription, and completes when it
/// returns. `emit(value)` waits for demand. After a cancellation it returns false and the std::stop_token is set.
template <class T, class F>
Flux<T> from_blocking(F produce, Scheduler scheduler = bounded_elastic(),
                      detail::Where where = detail::Where::current()) {
  auto run = [produce = std::move(produce)](detail::BlockingEmit send, [[maybe_unused]] std::stop_token stop) {
    auto emit = [send = std::move(send)](T value) { return send(detail::Item::of(value)); };
    if constexpr (std::is_invocable_v<F&, decltype(emit)&, std::stop_token&>) {
      detail::call(produce, emit, stop);
    } else {
      detail::call(produce, emit);
    }
  };
  return Flux<T>(detail::from_blocking({"from_blocking", where}, std::move(run), std::move(scheduler)));
}

}  // namespace flux
}  // namespace sluice
