#pragma once

#include <sluice/reactive/detail/arguments.hpp>
#include <sluice/reactive/flux_reducing_operators.hpp>
#include <sluice/reactive/operators/buffer.hpp>
#include <sluice/reactive/operators/delay_elements.hpp>
#include <sluice/reactive/operators/sample.hpp>

namespace sluice {

/// The operators that fit a Flux's pace to its subscriber's: by batching, sampling, delaying, buffering or dropping.
template <class T>
class FluxPacingOperators : public FluxReducingOperators<T> {
  using Value = detail::Element<T>;
  using Where = detail::Where;
  using Item = detail::Item;
  using Batches = Flux<std::vector<Value>>;

 public:
  // Batching. No batch is empty, and an error discards the unfinished one.

  /// Vectors of `size` elements, and a shorter last one.
  Batches buffer(Demand size, Where where = Where::current()) const {
    return Batches(detail::buffer({"buffer", where}, this->upstream(), &detail::pack<Value>, size, size));
  }

  /// The same, starting one every `skip` elements: with gaps between them, or overlapping and so copied.
  Batches buffer(Demand size, Demand skip, Where where = Where::current()) const {
    const detail::Site site{"buffer", where};
    if (skip < size && !detail::is_copyable<Value>) detail::reject_argument(site, "overlapping batches need copies");
    return Batches(
        detail::buffer(site, this->upstream(), &detail::pack<Value, detail::is_copyable<Value>>, size, skip));
  }

  /// What came in each `period`, or between the elements of `boundaries`.
  Batches buffer(Duration period, Where where = Where::current()) const {
    const detail::Site site{"buffer", where};
    return Batches(
        detail::buffer_at(site, this->upstream(), &detail::pack<Value>, detail::interval_source(site, period, period)));
  }
  template <detail::Reactive P>
  Batches buffer(P boundaries, Where where = Where::current()) const {
    return Batches(
        detail::buffer_at({"buffer", where}, this->upstream(), &detail::pack<Value>, std::move(boundaries).source()));
  }

  /// Vectors of `size` elements, or of what came within `wait` of a vector's first.
  Batches buffer_timeout(Demand size, Duration wait, Where where = Where::current()) const {
    return Batches(
        detail::buffer_timeout({"buffer_timeout", where}, this->upstream(), &detail::pack<Value>, size, wait));
  }

  /// Ends a vector with each element for which `test` is true, or with `cut_before` starts one with it.
  template <class F>
  Batches buffer_until(F test, bool cut_before = false, Where where = Where::current()) const {
    return buffer_cut({"buffer_until", where}, std::move(test), cut_before ? detail::Cut::before : detail::Cut::after,
                      detail::Cut::none);
  }

  /// The runs of elements for which `test` is true. The rest are dropped.
  template <class F>
  Batches buffer_while(F test, Where where = Where::current()) const {
    return buffer_cut({"buffer_while", where}, std::move(test), detail::Cut::none, detail::Cut::instead);
  }

  /// The runs of elements with the `same` key.
  template <class F = detail::Itself, class Same = detail::Equal>
  Batches buffer_until_changed(F key_of = {}, Same same = {}, Where where = Where::current()) const {
    auto cut_for = [changes = detail::key_changes<Value>(std::move(key_of), std::move(same))](detail::HeldItem& last,
                                                                                              Item item) {
      return changes(last, item) ? detail::Cut::before : detail::Cut::none;
    };
    return Batches(detail::buffer_where({"buffer_until_changed", where}, this->upstream(), &detail::pack<Value>,
                                        std::move(cut_for)));
  }

  // Sampling. Each requests everything; a chosen element waits for demand until a newer one replaces it.

  /// The latest new element at the end of each `period`, or at each element of `ticks`; and the last.
  Flux<T> sample(Duration period, Where where = Where::current()) const {
    const detail::Site site{"sample", where};
    return Flux<T>(detail::sample(site, this->upstream(), detail::interval_source(site, period, period)));
  }
  template <detail::Reactive P>
  Flux<T> sample(P ticks, Where where = Where::current()) const {
    return Flux<T>(detail::sample({"sample", where}, this->upstream(), std::move(ticks).source()));
  }

  /// Throttles: an element, then none for `pause`. That is a duration, or a callback from the element to a Mono.
  template <class Pause>
  Flux<T> sample_first(Pause pause, Where where = Where::current()) const {
    const detail::Site site{"sample_first", where};
    return Flux<T>(detail::sample_first(site, this->upstream(), clock_for(site, std::move(pause))));
  }

  /// Debounces: the elements that no other follows within `quiet`, which is given in the same ways; and the last.
  template <class Quiet>
  Flux<T> sample_timeout(Quiet quiet, Where where = Where::current()) const {
    const detail::Site site{"sample_timeout", where};
    return Flux<T>(detail::sample_timeout(site, this->upstream(), clock_for(site, std::move(quiet))));
  }

  // Delaying

  /// Takes one element at a time, and holds each back for `delay`.
  Flux<T> delay_elements(Duration delay, Where where = Where::current()) const {
    return Flux<T>(detail::delay_elements({"delay_elements", where}, this->upstream(), delay));
  }

  /// Shifts every element by `delay`, keeping the gaps between them.
  Flux<T> delay_sequence(Duration delay, Where where = Where::current()) const {
    return Flux<T>(detail::delay_sequence({"delay_sequence", where}, this->upstream(), delay));
  }

  // Back-pressure. The `on_backpressure` operators request everything.

  using Strategy = BufferOverflowStrategy;

  /// Keeps up to `size` elements that there is no demand for. With no size there is no limit.
  Flux<T> on_backpressure_buffer(Demand size = unbounded, Strategy strategy = Strategy::error,
                                 Where where = Where::current()) const {
    return relieved({"on_backpressure_buffer", where},
                    {.capacity = size, .strategy = strategy, .errors_overtake = strategy != Strategy::error});
  }

  /// The same, calling `on_overflow(element)` for each that is dropped.
  template <std::invocable<Value&> F>
  Flux<T> on_backpressure_buffer(Demand size, F on_overflow, Strategy strategy = Strategy::error,
                                 Where where = Where::current()) const {
    return relieved({"on_backpressure_buffer", where}, {size, strategy, overflow_observer(std::move(on_overflow))});
  }

  /// Drops the elements that there is no demand for, calling `on_drop(element)` for each.
  template <class F = detail::IgnoreSignal>
  Flux<T> on_backpressure_drop(F on_drop = {}, Where where = Where::current()) const {
    return relieved({"on_backpressure_drop", where}, {0, Strategy::drop_latest, overflow_observer(std::move(on_drop))});
  }

  /// Keeps only the latest element that there is no demand for.
  Flux<T> on_backpressure_latest(Where where = Where::current()) const {
    return relieved({"on_backpressure_latest", where},
                    {.capacity = 1, .strategy = Strategy::drop_oldest, .errors_overtake = true});
  }

  /// Fails with OverflowError at an element that there is no demand for.
  Flux<T> on_backpressure_error(Where where = Where::current()) const {
    return relieved({"on_backpressure_error", where}, {.capacity = 0});
  }

  /// Requests `high_tide` elements ahead, and `low_tide` more (three quarters by default) as that many are emitted.
  Flux<T> limit_rate(Demand high_tide, Demand low_tide = unbounded, Where where = Where::current()) const {
    return Flux<T>(detail::limit_rate({"limit_rate", where}, this->upstream(), high_tide, low_tide));
  }

 private:
  template <class F>
  Batches buffer_cut(detail::Site site, F test, detail::Cut if_true, detail::Cut if_false) const {
    auto cut_for = [test = detail::item_test<Value>(std::move(test)), if_true, if_false](detail::HeldItem&, Item item) {
      return test(item) ? if_true : if_false;
    };
    return Batches(detail::buffer_where(site, this->upstream(), &detail::pack<Value>, std::move(cut_for)));
  }

  template <class Clock>
  static detail::SourceFor clock_for(detail::Site site, Clock clock) {
    if constexpr (std::is_convertible_v<Clock, Duration>) {
      return [delay = detail::delay_source(site, clock)](Item) { return delay; };
    } else {
      return detail::source_for_passing<Value>(std::move(clock));
    }
  }

  template <class F>
  static auto overflow_observer(F observe) {
    return [observe = std::move(observe)](Item item) { detail::call(observe, item.as<Value>()); };
  }

  Flux<T> relieved(detail::Site site, detail::Backpressure policy) const {
    return Flux<T>(detail::on_backpressure(site, this->upstream(), std::move(policy)));
  }
};

}  // namespace sluice
