#pragma once

#include <sluice/reactive/operators/backpressure.hpp>
#include <sluice/reactive/operators/chain.hpp>
#include <sluice/reactive/operators/concat.hpp>
#include <sluice/reactive/operators/concat_map.hpp>
#include <sluice/reactive/operators/consult.hpp>
#include <sluice/reactive/operators/expand.hpp>
#include <sluice/reactive/operators/merge.hpp>
#include <sluice/reactive/operators/until_other.hpp>
#include <sluice/reactive/recovering_operators.hpp>

namespace sluice {

/// The operators of Mono and Flux that put a stream before, after or beside another.
template <template <class> class Self, class T>
class SequencingOperators : public RecoveringOperators<Self, T> {
  using Value = detail::Element<T>;
  using Where = detail::Where;

 public:
  // Going on

  /// Runs to the end without waiting for demand, and passes on only completion or an error.
  Mono<detail::Dependent<void, T>> then(Where where = Where::current()) const {
    return Mono<detail::Dependent<void, T>>(detail::then({"then", where}, this->upstream()));
  }

  /// The same, keeping the element type.
  Mono<T> ignore_elements(Where where = Where::current()) const {
    return Mono<T>(detail::then({"ignore_elements", where}, this->upstream()));
  }

  /// Runs to the end, drops the elements, and goes on with `next`. Neither waits for demand.
  template <detail::NotWhere P>
  auto then(P next, Where where = Where::current()) const {
    static_assert(detail::IsMono<P> || detail::Untyped<P>,
                  "then needs a Mono; for a Flux use then_many, for a plain value then_return, "
                  "and for a callback then(mono::defer(callback))");
    const detail::Site site{"then", where};
    using Result = std::conditional_t<detail::IsMono<P>, P, Mono<T>>;
    return Result(detail::run_eagerly(site, detail::then(site, this->upstream(), detail::any_source(std::move(next)))));
  }

  /// Runs to the end, drops the elements, and goes on with `next`, which gets the demand.
  template <detail::Reactive P>
  auto then_many(P next, Where where = Where::current()) const {
    return Flux<typename P::value_type>(detail::then({"then_many", where}, this->upstream(), std::move(next).source()));
  }

  /// Runs to the end, drops the elements, and emits `value`.
  template <class U>
  auto then_return(U&& value, Where where = Where::current()) const {
    const detail::Site site{"then_return", where};
    detail::Source result = detail::just_source(site, detail::Stored<U>(std::forward<U>(value)));
    return Mono<detail::Stored<U>>(detail::then(site, this->upstream(), std::move(result)));
  }

  /// Runs this and then `next` to their ends, and passes on only completion or an error.
  template <class P>
  auto then_empty(P next, Where where = Where::current()) const {
    const detail::Site site{"then_empty", where};
    return Mono<detail::Dependent<void, P>>(
        detail::then(site, this->upstream(), detail::then(site, detail::any_source(std::move(next)))));
  }

  /// These elements, then those of `next`.
  template <class P>
  Flux<T> concat_with(P next, Where where = Where::current()) const {
    return Flux<T>(detail::chain({"concat_with", where}, this->upstream(), detail::source_of<T>(std::move(next)),
                                 &detail::concat));
  }

  /// These elements and those of `other`, in the order they arrive.
  template <class P>
  Flux<T> merge_with(P other, Where where = Where::current()) const {
    return Flux<T>(
        detail::chain({"merge_with", where}, this->upstream(), detail::source_of<T>(std::move(other)), &detail::merge));
  }

  // Going round again

  /// Subscribes again after completion: `times` more times, and only while `again()` is true.
  Flux<T> repeat(Demand times = unbounded, Where where = Where::current()) const {
    return Flux<T>(detail::repeat({"repeat", where}, this->upstream(), times));
  }
  template <std::predicate F>
  Flux<T> repeat(F again, Where where = Where::current()) const {
    return repeat(unbounded, std::move(again), where);
  }
  template <std::predicate F>
  Flux<T> repeat(Demand times, F again, Where where = Where::current()) const {
    return Flux<T>(detail::repeat({"repeat", where}, this->upstream(), times,
                                  [again = std::move(again)] { return static_cast<bool>(detail::call(again)); }));
  }

  /// Subscribes again at each element of `companion(Flux<std::int64_t>)`, and ends when that does.
  /// Its argument has, for each completion, the number of elements before it.
  template <class F>
  Flux<T> repeat_when(F companion, Where where = Where::current()) const {
    return Flux<T>(detail::repeat_when({"repeat_when", where}, this->upstream(),
                                       this->template companion_of<std::int64_t>(std::move(companion))));
  }

  /// Emits each element and, recursively, those of `children_of(element)`: level by level, or depth first.
  template <class F>
  Flux<T> expand(F children_of, Where where = Where::current()) const {
    return Flux<T>(detail::expand({"expand", where}, this->upstream(), children(std::move(children_of))));
  }
  template <class F>
  Flux<T> expand_deep(F children_of, Where where = Where::current()) const {
    return Flux<T>(detail::expand_deep({"expand_deep", where}, this->upstream(), children(std::move(children_of))));
  }

  // Waiting

  /// Subscribes only after `delay`, or once `trigger` has emitted or completed.
  Self<T> delay_subscription(Duration delay, Where where = Where::current()) const {
    const detail::Site site{"delay_subscription", where};
    return Self<T>(detail::delay_subscription(site, this->upstream(), detail::delay_source(site, delay)));
  }
  template <detail::Reactive P>
  Self<T> delay_subscription(P trigger, Where where = Where::current()) const {
    return Self<T>(
        detail::delay_subscription({"delay_subscription", where}, this->upstream(), std::move(trigger).source()));
  }

  /// Holds each element, one at a time, until `trigger_for(element)` has completed.
  template <class F>
  Self<T> delay_until(F trigger_for, Where where = Where::current()) const {
    const detail::Site site{"delay_until", where};
    return one_by_one(site,
                      detail::after_consulting(site, detail::source_for_kept<const Value>(std::move(trigger_for))));
  }

  /// Keeps the elements, one at a time, for which the first element of `accepts(element)` is true.
  template <class F>
  Self<T> filter_when(F accepts, Where where = Where::current()) const {
    static_assert(std::is_same_v<detail::ResultOf<F, const Value&>, Mono<bool>> ||
                      std::is_same_v<detail::ResultOf<F, const Value&>, Flux<bool>>,
                  "filter_when's callback must return a Mono<bool>; for a plain bool use filter");
    const detail::Site site{"filter_when", where};
    return one_by_one(site, detail::if_approved(site, detail::source_for_kept<const Value>(std::move(accepts))));
  }

  /// Completes early: after `limit`, or once `other` has emitted or completed.
  Self<T> take(Duration limit, Where where = Where::current()) const {
    const detail::Site site{"take", where};
    return Self<T>(detail::take_until_other(site, this->upstream(), detail::delay_source(site, limit)));
  }
  template <class P>
  Self<T> take_until_other(P other, Where where = Where::current()) const {
    return Self<T>(
        detail::take_until_other({"take_until_other", where}, this->upstream(), detail::any_source(std::move(other))));
  }

 private:
  template <class F>
  static auto children(F children_of) {
    using Children = detail::ResultWith<F, std::conditional_t<detail::is_copyable<Value>, Value, const Value>>;
    static_assert(std::is_same_v<Children, Mono<T>> || std::is_same_v<Children, Flux<T>>,
                  "expand's callback must return a Mono or a Flux of the same element type");
    return detail::source_for_passing<Value>(std::move(children_of));
  }

  Self<T> one_by_one(detail::Site site, detail::SourceFor inner_for) const {
    if constexpr (detail::IsMono<Self<T>>) {
      return Self<T>(detail::continue_with(site, this->upstream(), std::move(inner_for)));
    } else {
      return Self<T>(detail::concat_map(site, this->upstream(), std::move(inner_for), 0));
    }
  }
};

}  // namespace sluice
