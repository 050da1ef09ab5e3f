#pragma once

#include <sluice/reactive/flux_pacing_operators.hpp>
#include <sluice/reactive/mono.hpp>
#include <sluice/reactive/operators/combine_latest.hpp>
#include <sluice/reactive/operators/flat_map.hpp>
#include <sluice/reactive/operators/flat_map_sequential.hpp>
#include <sluice/reactive/operators/scan.hpp>
#include <sluice/reactive/operators/switch_map.hpp>

namespace sluice {

/// Any number of elements, produced as they are asked for. Nothing runs until it is subscribed, and it can be
/// subscribed again. More operators are in its bases: FluxPacingOperators, FluxReducingOperators, FluxSlicingOperators,
/// FluxSharingOperators, and CommonOperators for those it shares with Mono.
template <class T>
class [[nodiscard]] Flux : public FluxPacingOperators<T>, public FluxSharingOperators<T> {
  using Common = CommonOperators<Flux, T>;
  using Value = detail::Element<T>;
  using Where = detail::Where;
  template <class F>
  using Flattened = Flux<typename Common::template InnerElement<F>>;

 public:
  Flux(detail::UntypedEmpty /*empty*/) : source_(detail::empty_source()) {}
  Flux(detail::UntypedError failed) : source_(detail::error_source({"error"}, std::move(failed.error))) {}

  // Flattening

  /// Merges the Monos or Fluxes that `inner_for(element)` returns, up to `concurrency` at once, in arrival order.
  template <class F>
  auto flat_map(F inner_for, Demand concurrency = 256, Demand prefetch = 32, Where where = Where::current()) const {
    return Flattened<F>(detail::flat_map({"flat_map", where}, source_,
                                         detail::inner_source<Value>(std::move(inner_for)), concurrency, prefetch));
  }

  /// The same, emitting all of one inner's elements before any of the next one's.
  template <class F>
  auto flat_map_sequential(F inner_for, Demand concurrency = 256, Demand prefetch = 32,
                           Where where = Where::current()) const {
    return Flattened<F>(detail::flat_map_sequential({"flat_map_sequential", where}, source_,
                                                    detail::inner_source<Value>(std::move(inner_for)), concurrency,
                                                    prefetch));
  }

  /// The same, one inner at a time, with `prefetch` elements requested ahead.
  template <class F>
  auto concat_map(F inner_for, Demand prefetch = 0, Where where = Where::current()) const {
    return Flattened<F>(detail::concat_map({"concat_map", where}, source_,
                                           detail::inner_source<Value>(std::move(inner_for)), prefetch));
  }

  /// Follows the latest element's inner, and cancels the one before. Requests everything.
  template <class F>
  auto switch_map(F inner_for, Where where = Where::current()) const {
    return Flattened<F>(
        detail::switch_map({"switch_map", where}, source_, detail::inner_source<Value>(std::move(inner_for))));
  }

  /// These three fail only once every source has ended. Several errors make a CompositeError.
  template <class F>
  auto flat_map_delay_error(F inner_for, Demand concurrency = 256, Demand prefetch = 32,
                            Where where = Where::current()) const {
    return delaying_errors({"flat_map_delay_error", where}, std::move(inner_for), &detail::flat_map, concurrency,
                           prefetch);
  }
  template <class F>
  auto flat_map_sequential_delay_error(F inner_for, Demand concurrency = 256, Demand prefetch = 32,
                                       Where where = Where::current()) const {
    return delaying_errors({"flat_map_sequential_delay_error", where}, std::move(inner_for),
                           &detail::flat_map_sequential, concurrency, prefetch);
  }
  template <class F>
  auto concat_map_delay_error(F inner_for, Demand prefetch = 0, Where where = Where::current()) const {
    return delaying_errors({"concat_map_delay_error", where}, std::move(inner_for), &detail::concat_map, prefetch);
  }

  /// `flat_map_iterable`, which keeps the order too.
  template <class F>
  auto concat_map_iterable(F elements_of, Demand prefetch = 256, Where where = Where::current()) const {
    return this->flat_map_iterable(std::move(elements_of), prefetch, where);
  }

  // Carrying state

  /// Each element with its position from 0, as a std::pair or as `combine(position, element)`.
  auto index(Where where = Where::current()) const {
    return index([](std::int64_t position, Value element) { return std::pair(position, std::move(element)); }, where);
  }
  template <detail::NotWhere F>
  auto index(F combine, Where where = Where::current()) const {
    auto number = [combine = std::move(combine)](detail::HeldItem& count, detail::Item item, detail::Round& round) {
      round.next(
          detail::held(detail::call(combine, detail::state_of<std::int64_t>(count)++, item.take<Value>())).item());
    };
    return this->template handled<detail::ResultOf<F, std::int64_t, Value>>({"index", where}, std::move(number));
  }

  /// The first element, and then each `combine(so_far, element)`.
  template <class F>
  Flux scan(F combine, Where where = Where::current()) const {
    auto step = [combine = std::move(combine)](detail::HeldItem& so_far, detail::Item item, detail::Round& round) {
      detail::accumulate<Value, Value>(combine, so_far, item);
      detail::hold<Value>(round.element, so_far.item().as<Value>());
    };
    return this->template handled<T>({"scan", where}, std::move(step));
  }

  /// The same, starting with `seed` or with `make_seed()`. The source is subscribed once that is emitted.
  template <class Seed, detail::NotWhere F>
  auto scan(Seed seed, F combine, Where where = Where::current()) const {
    return scan_with([seed = detail::Stored<Seed>(std::move(seed))] { return seed; }, std::move(combine), where);
  }
  template <class Make, class F>
  auto scan_with(Make make_seed, F combine, Where where = Where::current()) const {
    return Flux<detail::ResultOf<Make>>(
        detail::scan_with<Value>({"scan", where}, source_, std::move(make_seed), std::move(combine)));
  }

  // Combining

  /// The elements of a Mono, Flux or vector, or the given values, and then these.
  template <class First, class... Rest>
  Flux start_with(First first, Rest... rest) const {
    const detail::Site site{"start_with"};
    detail::Source start;
    if constexpr (std::is_convertible_v<First, Value>) {
      std::array<Value, 1 + sizeof...(Rest)> values{Value(std::move(first)), Value(std::move(rest))...};
      start = detail::from_iterable(site, std::move(values), detail::Leftovers::ignored);
    } else if constexpr (std::is_same_v<First, std::vector<Value>>) {
      start = detail::from_iterable(site, std::move(first), std::move(rest)...);
    } else {
      start = detail::source_of<T>(std::move(first), std::move(rest)...);
    }
    return Flux(detail::start_with(site, source_, std::move(start)));
  }

  /// These elements, and then the given values.
  template <class... Values>
  Flux concat_with_values(Values... values) const {
    std::array<Value, sizeof...(Values)> all{Value(std::move(values))...};
    const detail::Site site{"concat_with_values"};
    return Flux(
        detail::concat(site, {source_, detail::from_iterable(site, std::move(all), detail::Leftovers::ignored)}));
  }

  /// Each element with that of `other` at the same position, as a std::tuple or as `combine(mine, other's)`.
  template <detail::Reactive P>
  auto zip_with(P other, Where where = Where::current()) const {
    return zip_with(std::move(other), detail::MakeTuple<Value, detail::ElementOf<P>>(), where);
  }
  template <detail::Reactive P, detail::NotWhere F>
  auto zip_with(P other, F combine, Where where = Where::current()) const {
    return Flux<detail::ResultOf<F, Value, detail::ElementOf<P>>>(
        detail::zip({"zip_with", where}, {source_, std::move(other).source()},
                    detail::spread<Value, detail::ElementOf<P>>(std::move(combine))));
  }

  /// `combine(element, latest of other)`. Elements that come before `other` has any are dropped.
  template <detail::Reactive P, class F>
  auto with_latest_from(P other, F combine, Where where = Where::current()) const {
    using Latest = const detail::ElementOf<P>;
    return Flux<detail::ResultOf<F, Value, Latest&>>(
        detail::with_latest_from({"with_latest_from", where}, source_, std::move(other).source(),
                                 detail::spread<Value, Latest>(std::move(combine))));
  }

  // Waiting

  /// Wait as `Mono::block` does, for the first element or for the end and the last element.
  std::optional<Value> block_first(Duration timeout = forever, Where where = Where::current()) const {
    return detail::block_for_last<Value>({"block_first", where}, this->take(1, where).source(), timeout);
  }
  std::optional<Value> block_last(Duration timeout = forever, Where where = Where::current()) const {
    return detail::block_for_last<Value>({"block_last", where}, source_, timeout);
  }

  // For operators and the layers above.

  explicit Flux(detail::Source source) noexcept : source_(std::move(source)) {}
  detail::Source source() const& noexcept { return source_; }
  detail::Source source() && noexcept { return std::move(source_); }

 private:
  template <class F, class Flatten, class... Limits>
  auto delaying_errors(detail::Site site, F inner_for, Flatten flatten, Limits... limits) const {
    return Flattened<F>(
        detail::flatten_delaying_errors(site, source_, detail::inner_source<Value>(std::move(inner_for)),
                                        [=](detail::Source outer, detail::SourceFor run) {
                                          return flatten(site, std::move(outer), std::move(run), limits...);
                                        }));
  }

  detail::Source source_;
};

}  // namespace sluice
