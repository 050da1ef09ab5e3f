#pragma once

#include <sluice/reactive/flux.hpp>

/// Ways to make one Flux from several Fluxes or Monos.
namespace sluice::flux {

using detail::Where;

// These take sources of one element type, as arguments or in a vector.

/// One after another. Unmet demand carries over.
template <class First, class... Rest>
auto concat(First first, Rest... rest) {
  const auto in_turn = [](detail::Site site, detail::Sources sources) {
    return detail::unplaced(detail::concat(site, std::move(sources)));
  };
  return detail::combined<Flux>(in_turn, {"concat"}, std::move(first), std::move(rest)...);
}

/// All at once, in the order their elements arrive, with 32 requested from each.
template <class First, class... Rest>
auto merge(First first, Rest... rest) {
  return detail::combined<Flux>(&detail::merge, {"merge"}, std::move(first), std::move(rest)...);
}

/// All at once, emitting all of one before any of the next.
template <class First, class... Rest>
auto merge_sequential(First first, Rest... rest) {
  return detail::combined<Flux>(&detail::merge_sequential, {"merge_sequential"}, std::move(first), std::move(rest)...);
}

/// `concat` and `merge` that fail only once every source has ended. Several errors make a CompositeError.
template <class First, class... Rest>
auto concat_delay_error(First first, Rest... rest) {
  return detail::combined<Flux>(&detail::concat_delay_error, {"concat_delay_error"}, std::move(first),
                                std::move(rest)...);
}
template <class First, class... Rest>
auto merge_delay_error(First first, Rest... rest) {
  return detail::combined<Flux>(&detail::merge_delay_error, {"merge_delay_error"}, std::move(first),
                                std::move(rest)...);
}

/// Follows the first to signal in any way, and cancels the rest.
template <class First, class... Rest>
auto first_with_signal(First first, Rest... rest) {
  return detail::combined<Flux>(&detail::first_with_signal, {"first_with_signal"}, std::move(first),
                                std::move(rest)...);
}

/// Follows the first to emit, and cancels the rest. If none does, it fails with NoSuchElementError.
template <class First, class... Rest>
auto first_with_value(First first, Rest... rest) {
  return detail::combined<Flux>(&detail::first_with_value, {"first_with_value"}, std::move(first), std::move(rest)...);
}

// These take a Flux of Fluxes or Monos.

template <detail::Reactive P>
auto concat(Flux<P> sources, Where where = Where::current()) {
  return sources.concat_map(detail::Moved(), 0, where);
}
template <detail::Reactive P>
auto merge(Flux<P> sources, Where where = Where::current()) {
  return sources.flat_map(detail::Moved(), 256, 32, where);
}
template <detail::Reactive P>
auto merge_sequential(Flux<P> sources, Where where = Where::current()) {
  return sources.flat_map_sequential(detail::Moved(), 256, 32, where);
}
template <detail::Reactive P>
auto switch_on_next(Flux<P> sources, Where where = Where::current()) {
  return sources.switch_map(detail::Moved(), where);
}

// These make a std::tuple from arguments, a vector from a vector, or `combine(a, b)`. Each requests 32 from a source.

/// The first elements of all, then the second, until one has no more.
template <detail::Reactive... Ps>
auto zip(Ps... sources) {
  using Tuple = std::tuple<detail::ElementOf<Ps>...>;
  return Flux<Tuple>(
      detail::zip({"zip"}, {std::move(sources).source()...},
                  detail::spread<detail::ElementOf<Ps>...>(detail::MakeTuple<detail::ElementOf<Ps>...>())));
}
template <detail::Reactive P>
auto zip(std::vector<P> sources, Where where = Where::current()) {
  auto gather = detail::gather<detail::ElementOf<P>>(sources.size());
  return Flux<std::vector<detail::ElementOf<P>>>(
      detail::zip({"zip", where}, detail::sources_of(std::move(sources)), gather));
}
template <detail::Reactive A, detail::Reactive B, std::invocable<detail::ElementOf<A>, detail::ElementOf<B>> F>
auto zip(A a, B b, F combine, Where where = Where::current()) {
  return Flux<typename A::value_type>(std::move(a).source()).zip_with(std::move(b), std::move(combine), where);
}

/// The latest elements of all whenever one emits, once each has.
template <detail::Reactive... Ps>
auto combine_latest(Ps... sources) {
  using Tuple = std::tuple<detail::ElementOf<Ps>...>;
  return Flux<Tuple>(detail::combine_latest(
      {"combine_latest"}, {std::move(sources).source()...},
      detail::spread<const detail::ElementOf<Ps>...>(detail::MakeTuple<detail::ElementOf<Ps>...>())));
}
template <detail::Reactive P>
auto combine_latest(std::vector<P> sources, Where where = Where::current()) {
  auto gather = detail::gather<const detail::ElementOf<P>>(sources.size());
  return Flux<std::vector<detail::ElementOf<P>>>(
      detail::combine_latest({"combine_latest", where}, detail::sources_of(std::move(sources)), gather));
}
template <detail::Reactive A, detail::Reactive B, class F>
  requires(!detail::Reactive<F>)
auto combine_latest(A a, B b, F combine, Where where = Where::current()) {
  using Left = const detail::ElementOf<A>;
  using Right = const detail::ElementOf<B>;
  return Flux<detail::ResultOf<F, Left&, Right&>>(
      detail::combine_latest({"combine_latest", where}, {std::move(a).source(), std::move(b).source()},
                             detail::spread<Left, Right>(std::move(combine))));
}

}  // namespace sluice::flux
