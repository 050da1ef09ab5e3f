#pragma once

#include <sluice/reactive/mono.hpp>
#include <sluice/reactive/operators/collect_list.hpp>
#include <sluice/reactive/operators/flat_map.hpp>
#include <sluice/reactive/operators/slice.hpp>

namespace sluice {

/// Any number of elements, produced as they are asked for. Nothing runs until it is subscribed, and it can be
/// subscribed again. See CommonOperators for the operators it shares with Mono.
template <class T>
class [[nodiscard]] Flux : public CommonOperators<Flux, T>, public FluxSharingOperators<T> {
  using Common = CommonOperators<Flux, T>;
  using Value = detail::Element<T>;
  using Where = detail::Where;

 public:
  Flux(detail::UntypedEmpty /*empty*/) : source_(detail::empty_source()) {}
  Flux(detail::UntypedError failed) : source_(detail::error_source({"error"}, std::move(failed.error))) {}

  /// Merges the Monos or Fluxes that `inner_for(element)` returns, up to `concurrency` at once, in arrival order.
  template <class F>
  auto flat_map(F inner_for, Demand concurrency = 256, Demand prefetch = 32, Where where = Where::current()) const {
    return Flux<typename Common::template InnerElement<F>>(detail::flat_map(
        {"flat_map", where}, source_, detail::inner_source<Value>(std::move(inner_for)), concurrency, prefetch));
  }

  /// The first `count` elements. The source is asked for no more, and is then cancelled.
  Flux take(Demand count, Where where = Where::current()) const {
    return Flux(detail::take({"take", where}, source_, count));
  }

  /// All but the first `count` elements.
  Flux skip(Demand count, Where where = Where::current()) const {
    return Flux(detail::skip({"skip", where}, source_, count));
  }

  /// Every element in one vector, once the source completes.
  Mono<std::vector<Value>> collect_list(Where where = Where::current()) const {
    return Mono<std::vector<Value>>(
        detail::make_operator<detail::CollectListStage<Value>>({"collect_list", where}, source_));
  }

  /// Takes one element at a time, and holds each back for `delay`.
  Flux delay_elements(Duration delay, Where where = Where::current()) const {
    return Flux(detail::delay_elements({"delay_elements", where}, source_, delay));
  }

  /// Wait as `Mono::block` does, for the first element or for the end and the last element.
  std::optional<Value> block_first(Duration timeout = forever, Where where = Where::current()) const {
    return detail::block_for_last<Value>({"block_first", where}, take(1, where).source(), timeout);
  }
  std::optional<Value> block_last(Duration timeout = forever, Where where = Where::current()) const {
    return detail::block_for_last<Value>({"block_last", where}, source_, timeout);
  }

  // For operators and the layers above.

  explicit Flux(detail::Source source) noexcept : source_(std::move(source)) {}
  detail::Source source() const& noexcept { return source_; }
  detail::Source source() && noexcept { return std::move(source_); }

 private:
  detail::Source source_;
};

}  // namespace sluice
