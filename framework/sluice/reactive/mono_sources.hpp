#pragma once

#include <sluice/reactive/mono.hpp>
#include <sluice/reactive/operators/defer.hpp>
#include <sluice/reactive/operators/interval.hpp>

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
inline detail::UntypedError error(Error failure) { return {std::move(failure)}; }
template <class T>
Mono<T> error(Error failure) {
  return error(std::move(failure));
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
  return defer([supply = std::move(supply)] { return detail::call(supply, Context::current()); }, where);
}

}  // namespace sluice::mono
