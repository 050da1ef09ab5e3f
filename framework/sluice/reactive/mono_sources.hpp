#pragma once

#include <sluice/reactive/mono.hpp>
#include <sluice/reactive/mono_combining.hpp>
#include <sluice/reactive/operators/defer.hpp>
#include <sluice/reactive/operators/interval.hpp>
#include <sluice/reactive/operators/using.hpp>

/// Ways to make a Mono.
namespace sluice::mono {

using detail::Where;

/// A value that is already known. A string literal becomes a std::string.
template <class T>
Mono<detail::Stored<T>> just(T&& value, Where where = Where::current()) {
  return {{"just", where}, detail::Stored<T>(std::forward<T>(value))};
}

/// The value, if there is one.
template <class T>
Mono<T> just_or_empty(std::optional<T> value, Where where = Where::current()) {
  if (!value) return detail::UntypedEmpty{};
  return {{"just_or_empty", where}, std::move(*value)};
}

/// Completes with no element. Without a type, the result converts to any Mono or Flux.
inline detail::UntypedEmpty empty() { return {}; }
template <class T>
Mono<T> empty() {
  return empty();
}

/// Fails with `failure`. Without a type, the result converts to any Mono or Flux.
inline detail::UntypedError error(Error failure, Where where = Where::current()) {
  return {detail::raised_at({"error", where}, std::move(failure))};
}
template <class T>
Mono<T> error(Error failure, Where where = Where::current()) {
  return error(std::move(failure), where);
}

/// Never signals.
template <class T>
Mono<T> never(Where where = Where::current()) {
  return Mono<T>(detail::never_source({"never", where}));
}

/// Emits 0 after `wait`.
inline Mono<std::int64_t> delay(Duration wait, Where where = Where::current()) {
  return Mono<std::int64_t>(detail::delay_source({"delay", where}, wait));
}

/// Calls `produce()` at each subscription's first request. An empty optional gives an empty Mono, and void a
/// `Mono<void>`.
template <class F>
auto from_callable(F produce, Where where = Where::current()) {
  using Result = detail::Stored<decltype(detail::call(produce))>;
  return Mono<typename detail::Unwrapped<Result>::type>(
      detail::from_callable({"from_callable", where}, std::move(produce)));
}

/// `from_callable`, under Reactor's other names for it.
template <class F>
auto from_supplier(F produce, Where where = Where::current()) {
  return from_callable(std::move(produce), where);
}
template <class F>
auto from_runnable(F action, Where where = Where::current()) {
  return from_callable([action = std::move(action)] { detail::call(action); }, where).then(where);
}

/// The first element, if any, of a Flux.
template <class T>
Mono<T> from(Flux<T> source, Where where = Where::current()) {
  return source.next(where);
}

/// Calls `supply()` at each subscription, and goes on with the Mono that it returns.
template <class F>
auto defer(F supply, Where where = Where::current()) {
  using Supplied = detail::Stored<decltype(detail::call(supply))>;
  static_assert(detail::IsMono<Supplied>,
                "mono::defer's callback must return a Mono; for a plain value use from_callable");
  return Supplied(detail::defer_source({"defer", where}, [supply = std::move(supply)] { return supply().source(); }));
}

/// `defer`, with the subscriber's Context as the argument.
template <class F>
auto defer_contextual(F supply, Where where = Where::current()) {
  return defer(
      [supply = std::move(supply)] {
        Context context = Context::current();
        return detail::lend_to(supply, context);
      },
      where);
}

/// Runs `use(resource)` on a resource from `acquire()`, and calls `release(resource)` however that ends:
/// before the element or the end is passed on if `eager`, and otherwise after.
template <class Acquire, class Use, class Release = detail::IgnoreSignal>
auto using_(Acquire acquire, Use use, Release release = {}, bool eager = true, Where where = Where::current()) {
  using Used = detail::ResultOf<Use, detail::ResultOf<Acquire>&>;
  static_assert(detail::IsMono<Used>,
                "a Mono's resource must be used by a Mono; for a Flux use the function in flux::");
  return Mono<typename Used::value_type>(
      detail::using_resource({"using_", where}, std::move(acquire), std::move(use), std::move(release), eager, true));
}

/// Runs `use(resource)` on the first element of `resources`, then the Mono that one of the other callbacks makes of
/// the resource, and ends after that has. `on_error` may take the Error too.
template <class P, class Use, class OnComplete, class OnError, class OnCancel>
auto using_when(P resources, Use use, OnComplete on_complete, OnError on_error, OnCancel on_cancel,
                Where where = Where::current()) {
  using Used = detail::ResultOf<Use, detail::ElementOf<P>&>;
  static_assert(detail::IsMono<Used>,
                "a Mono's resource must be used by a Mono; for a Flux use the function in flux::");
  return Mono<typename Used::value_type>(detail::using_when({"using_when", where}, std::move(resources), std::move(use),
                                                            std::move(on_complete), std::move(on_error),
                                                            std::move(on_cancel), true));
}
template <class P, class Use, class CleanUp>
auto using_when(P resources, Use use, CleanUp clean_up, Where where = Where::current()) {
  return using_when(std::move(resources), std::move(use), clean_up, clean_up, clean_up, where);
}

}  // namespace sluice::mono
