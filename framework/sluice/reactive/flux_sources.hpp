#pragma once

#include <sluice/reactive/flux.hpp>
#include <sluice/reactive/flux_combining.hpp>
#include <sluice/reactive/mono_sources.hpp>
#include <sluice/reactive/operators/from_iterable.hpp>
#include <sluice/reactive/operators/from_publisher.hpp>
#include <sluice/reactive/operators/generate.hpp>
#include <sluice/reactive/operators/range.hpp>

#include <array>
#include <initializer_list>

/// Ways to make a Flux.
namespace sluice::flux {

using detail::Where;

/// The elements of a container, range or view, which the Flux keeps. Elements that cannot be copied serve one
/// subscription.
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
  return Flux<T>(detail::from_iterable({"just"}, std::move(values), detail::Leftovers::ignored));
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
inline detail::UntypedError error(Error failure, Where where = Where::current()) {
  return mono::error(std::move(failure), where);
}
template <class T>
Flux<T> error(Error failure, Where where = Where::current()) {
  return error(std::move(failure), where);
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
  return defer(
      [supply = std::move(supply)] {
        Context context = Context::current();
        return detail::lend_to(supply, context);
      },
      where);
}

/// Calls `step(SynchronousSink<T>&)` for each element that is requested. It must emit one, end the stream, or both.
template <class T, class F>
Flux<T> generate(F step, Where where = Where::current()) {
  return Flux<T>(
      detail::generate({"generate", where}, {.step = [step = std::move(step)](detail::HeldItem&, detail::Round& round) {
                         SynchronousSink<T> sink(round);
                         detail::call(step, sink);
                       }}));
}

/// The same, with state from `start()`: `step(state, sink)` changes it in place or returns the next, and
/// `clean_up(state)` runs however the stream ends.
template <class T, class Start, detail::NotWhere F, class CleanUp = detail::IgnoreSignal>
Flux<T> generate(Start start, F step, CleanUp clean_up = {}, Where where = Where::current()) {
  using State = detail::ResultOf<Start>;
  auto next = [step = std::move(step)](detail::HeldItem& held, detail::Round& round) {
    SynchronousSink<T> sink(round);
    State& state = held.item().as<State>();
    if constexpr (std::is_void_v<decltype(detail::call(step, state, sink))>) {
      detail::call(step, state, sink);
    } else {
      detail::hold<State>(held, detail::call(step, state, sink));
    }
  };
  auto finish = [clean_up = std::move(clean_up)](detail::HeldItem& held) {
    detail::call_with(clean_up, held.item().as<State>());
  };
  return Flux<T>(
      detail::generate({"generate", where}, {detail::seeder(std::move(start)), std::move(next), std::move(finish)}));
}

/// Runs `use(resource)` on a resource from `acquire()`, and calls `release(resource)` however that ends:
/// before the end is passed on if `eager`, and otherwise after.
template <class Acquire, class Use, class Release = detail::IgnoreSignal>
auto using_(Acquire acquire, Use use, Release release = {}, bool eager = true, Where where = Where::current()) {
  using Used = detail::ResultOf<Use, detail::ResultOf<Acquire>&>;
  return Flux<typename Used::value_type>(
      detail::using_resource({"using_", where}, std::move(acquire), std::move(use), std::move(release), eager, false));
}

/// Runs `use(resource)` on the first element of `resources`, then the Mono that one of the other callbacks makes of
/// the resource, and ends after that has. `on_error` may take the Error too.
template <class P, class Use, class OnComplete, class OnError, class OnCancel>
auto using_when(P resources, Use use, OnComplete on_complete, OnError on_error, OnCancel on_cancel,
                Where where = Where::current()) {
  using Used = detail::ResultOf<Use, detail::ElementOf<P>&>;
  return Flux<typename Used::value_type>(detail::using_when({"using_when", where}, std::move(resources), std::move(use),
                                                            std::move(on_complete), std::move(on_error),
                                                            std::move(on_cancel), false));
}
template <class P, class Use, class CleanUp>
auto using_when(P resources, Use use, CleanUp clean_up, Where where = Where::current()) {
  return using_when(std::move(resources), std::move(use), clean_up, clean_up, clean_up, where);
}

/// A Publisher or Processor of your own. It may signal from any thread.
template <class P, class T = typename P::published_type>
Flux<T> from(std::shared_ptr<P> publisher, Where where = Where::current()) {
  return Flux<T>(detail::from_publisher<T>({"from", where}, std::move(publisher)));
}

}  // namespace sluice::flux
