#pragma once

#include <sluice/reactive/mono.hpp>
#include <sluice/reactive/operators/race.hpp>
#include <sluice/reactive/operators/zip.hpp>

/// Ways to make one Mono from several. Each takes its sources as arguments or in a vector.
namespace sluice::mono {

using detail::Where;

/// Runs all at once from the first demand, and emits their elements as a std::tuple, or as a vector.
/// An empty one or an error ends it and cancels the rest.
template <class... Ts>
auto zip(Mono<Ts>... monos) {
  return detail::zip_monos({"zip"}, detail::Errors::at_once, detail::MakeTuple<detail::Element<Ts>...>(),
                           std::move(monos)...);
}
template <class T>
Mono<std::vector<T>> zip(std::vector<Mono<T>> monos, Where where = Where::current()) {
  auto gather = detail::gather<T>(monos.size());
  return Mono<std::vector<T>>(
      detail::join({"zip", where}, detail::sources_of(std::move(monos)), gather, detail::Errors::at_once));
}

/// The same, emitting `combine(a, b)`.
template <class A, class B, std::invocable<A, B> F>
auto zip(Mono<A> a, Mono<B> b, F combine, Where where = Where::current()) {
  return a.zip_with(std::move(b), std::move(combine), where);
}

/// `zip` that lets all of them end first. Several errors make a CompositeError.
template <class... Ts>
auto zip_delay_error(Mono<Ts>... monos) {
  return detail::zip_monos({"zip_delay_error"}, detail::Errors::delayed, detail::MakeTuple<detail::Element<Ts>...>(),
                           std::move(monos)...);
}

/// Runs Monos or Fluxes at once from the first demand, and completes when all have. An error cancels the rest.
template <class... Ps>
auto when(Ps... sources) {
  return detail::join_all({"when"}, detail::Errors::at_once, std::move(sources)...);
}

/// `when` that lets all of them end first. Several errors make a CompositeError.
template <class... Ps>
auto when_delay_error(Ps... sources) {
  return detail::join_all({"when_delay_error"}, detail::Errors::delayed, std::move(sources)...);
}

/// Follows the first to signal in any way, and cancels the rest.
template <class First, class... Rest>
auto first_with_signal(First first, Rest... rest) {
  return detail::race_monos(&detail::first_with_signal, {"first_with_signal"}, std::move(first), std::move(rest)...);
}

/// Follows the first to emit, and cancels the rest. If none does, it fails with NoSuchElementError.
template <class First, class... Rest>
auto first_with_value(First first, Rest... rest) {
  return detail::race_monos(&detail::first_with_value, {"first_with_value"}, std::move(first), std::move(rest)...);
}

}  // namespace sluice::mono
