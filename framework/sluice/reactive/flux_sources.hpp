#pragma once

#include <sluice/reactive/flux.hpp>
#include <sluice/reactive/mono_sources.hpp>
#include <sluice/reactive/operators/from_iterable.hpp>
#include <sluice/reactive/operators/from_publisher.hpp>
#include <sluice/reactive/operators/range.hpp>

#include <array>
#include <initializer_list>

/// Ways to make a Flux.
namespace sluice::flux {

using detail::Where;

/// The elements of a container, which the Flux keeps. Elements that cannot be copied serve one subscription.
template <class Iterable>
auto from_iterable(Iterable elements, Where where = Where::current()) {
  return Flux<detail::IterableElement<Iterable>>(detail::from_iterable({"from_iterable", where}, std::move(elements)));
}
template <class T>
auto from_iterable(std::initializer_list<T> elements, Where where = Where::current()) {
  return from_iterable(std::vector<detail::Stored<T>>(elements.begin(), elements.end()), where);
}

/// These values. String literals become std::strings.
template <class First, class... Rest>
auto just(First&& first, Rest&&... rest) {
  using T = std::common_type_t<detail::Stored<First>, detail::Stored<Rest>...>;
  std::array<T, 1 + sizeof...(Rest)> values{T(std::forward<First>(first)), T(std::forward<Rest>(rest))...};
  return Flux<T>(detail::from_iterable({"just"}, std::move(values)));
}

/// `count` integers, from `start` up.
template <std::integral Start, std::integral Count>
auto range(Start start, Count count, Where where = Where::current()) {
  using T = detail::RangeElement<Start, Count>;
  return Flux<T>(detail::range_source<T>({"range", where}, start, count));
}

/// 0, 1, 2... one each `period`, the first after `first`. Without demand it waits, and skips no number.
inline Flux<std::int64_t> interval(Duration first, Duration period, Where where = Where::current()) {
  return Flux<std::int64_t>(detail::interval_source({"interval", where}, first, period));
}
inline Flux<std::int64_t> interval(Duration period, Where where = Where::current()) {
  return interval(period, period, where);
}

/// Completes with no element. Without a type, the result converts to any Mono or Flux.
inline detail::UntypedEmpty empty() { return {}; }
template <class T>
Flux<T> empty() {
  return empty();
}

/// Fails with `failure`. Without a type, the result converts to any Mono or Flux.
inline detail::UntypedError error(Error failure) { return {std::move(failure)}; }
template <class T>
Flux<T> error(Error failure) {
  return error(std::move(failure));
}

/// Never signals.
template <class T>
Flux<T> never(Where where = Where::current()) {
  return Flux<T>(detail::never_source({"never", where}));
}

/// Calls `supply()` at each subscription, and goes on with the Flux or Mono that it returns.
template <class F>
auto defer(F supply, Where where = Where::current()) {
  using Supplied = detail::Stored<decltype(detail::call(supply))>;
  static_assert(detail::Reactive<Supplied>, "flux::defer's callback must return a Flux or a Mono");
  return Flux<typename Supplied::value_type>(
      detail::defer_source({"defer", where}, [supply = std::move(supply)] { return supply().source(); }));
}

/// `defer`, with the subscriber's Context as the argument.
template <class F>
auto defer_contextual(F supply, Where where = Where::current()) {
  return defer([supply = std::move(supply)] { return detail::call(supply, Context::current()); }, where);
}

/// A Publisher or Processor of your own. It may signal from any thread.
template <class P, class T = typename P::published_type>
Flux<T> from(std::shared_ptr<P> publisher, Where where = Where::current()) {
  return Flux<T>(detail::from_publisher<T>({"from", where}, std::move(publisher)));
}

}  // namespace sluice::flux
