#pragma once

#include <sluice/reactive/detail/sink_core.hpp>
#include <sluice/reactive/flux.hpp>
#include <sluice/reactive/overflow_strategy.hpp>

namespace sluice::detail {

/// What every kind of sink has.
class SinkHandle {
 public:
  explicit SinkHandle(Ref<const SinkCore> core) noexcept : core_(std::move(core)) {}

  EmitResult try_emit_error(Error error) const noexcept { return core_->finish(std::move(error)); }
  /// An error that comes after the end is logged.
  void emit_error(const Error& error) const noexcept { core_->fail_or_log(error); }

  std::size_t current_subscriber_count() const noexcept { return core_->subscriber_count(); }

 protected:
  Ref<const SinkCore> core_;
};

}  // namespace sluice::detail

/// Sources that your own code feeds. A sink is a cheap handle, safe to copy and to call from any threads at once.
/// No call waits, and each subscriber is signalled on the scheduler that it subscribed from.
namespace sluice::sinks {

/// Completes or fails, once, for present and future subscribers.
template <class T = void>
class Empty : public detail::SinkHandle {
 public:
  using SinkHandle::SinkHandle;

  EmitResult try_emit_empty() const noexcept { return core_->finish(std::nullopt); }
  void emit_empty() const noexcept { try_emit_empty(); }

  Mono<T> as_mono() const { return Mono<T>(detail::Source(core_)); }
};

/// Gives one result to present and future subscribers. The first signal wins.
template <class T>
class One : public Empty<T> {
 public:
  using Empty<T>::Empty;

  EmitResult try_emit_value(T value) const noexcept { return this->core_->push(detail::Item::of(value)); }
  void emit_value(T value) const noexcept { try_emit_value(std::move(value)); }
};

/// Takes any number of values. See `many()` for the kinds.
template <class T>
class Many : public detail::SinkHandle {
 public:
  using SinkHandle::SinkHandle;

  /// A value that is refused is not moved from, so it can be tried again.
  EmitResult try_emit_next(T&& value) const noexcept { return core_->push(detail::Item::of(value)); }
  EmitResult try_emit_next(const T& value) const { return try_emit_next(T(value)); }
  EmitResult try_emit_complete() const noexcept { return core_->finish(std::nullopt); }

  /// Fails the sink with an OverflowError in place of `fail_overflow`, and drops the value on any other refusal.
  void emit_next(T value) const noexcept { core_->push_or_fail(detail::Item::of(value)); }
  void emit_complete() const noexcept { try_emit_complete(); }

  Flux<T> as_flux() const { return Flux<T>(detail::Source(core_)); }
};

/// Sinks for one subscriber. Values are moved, and an error waits behind them.
struct UnicastSpec {
  /// Up to `capacity` values, which may be `unbounded`, wait for the subscriber to come or to ask.
  template <class T>
  Many<T> on_backpressure_buffer(Demand capacity = detail::default_backlog) const {
    return Many<T>(detail::unicast_sink(site, capacity));
  }

  /// Refuses a value that has not been requested.
  template <class T>
  Many<T> on_backpressure_error() const {
    return on_backpressure_buffer<T>(0);
  }

  detail::Site site;
};

/// Sinks whose subscribers get the values emitted after they came. They outlive their last subscriber.
struct MulticastSpec {
  static constexpr Demand default_capacity = 256;

  /// Goes at the pace of the slowest subscriber. Up to `capacity` values wait for it, or for a first subscriber.
  template <class T>
  Many<T> on_backpressure_buffer(Demand capacity = default_capacity) const {
    return make<T>(detail::Pace::slowest, capacity);
  }

  /// Gives a value to the subscribers that have demand, and refuses it if none has.
  template <class T>
  Many<T> direct_best_effort() const {
    return make<T>(detail::Pace::best_effort, default_capacity);
  }

  /// Refuses a value unless every subscriber has demand.
  template <class T>
  Many<T> direct_all_or_nothing() const {
    return make<T>(detail::Pace::all_or_nothing, default_capacity);
  }

  detail::Site site;

 private:
  template <class T>
  Many<T> make(detail::Pace pace, Demand capacity) const {
    return Many<T>(detail::broadcast_sink(
        site,
        {.copy = detail::copy_item<T>, .pace = pace, .capacity = capacity, .warm_up = pace == detail::Pace::slowest}));
  }
};

/// Sinks that give a new subscriber past values first. Each subscriber reads at its own pace and misses nothing.
struct ReplaySpec {
  /// Keeps every value, for as long as memory lasts.
  template <class T>
  Many<T> all() const {
    return limit<T>(unbounded);
  }

  /// Keeps the last `count` values, or those younger than `max_age`, or those that are both.
  /// Values are refused while a subscriber is 65,536 further behind than `count`.
  template <class T>
  Many<T> limit(Demand count, Duration max_age = forever) const {
    const Demand capacity = detail::add_demand(detail::default_backlog, count);
    return Many<T>(detail::broadcast_sink(site, {detail::copy_item<T>, detail::Pace::own, capacity, count, max_age}));
  }
  template <class T>
  Many<T> limit(Duration max_age) const {
    return limit<T>(unbounded, max_age);
  }

  /// Keeps the last value.
  template <class T>
  Many<T> latest() const {
    return limit<T>(1);
  }

  /// Keeps the last value, which at first is `initial`.
  template <class T>
  Many<detail::Stored<T>> latest_or_default(T&& initial) const {
    const auto sink = latest<detail::Stored<T>>();
    sink.emit_next(std::forward<T>(initial));
    return sink;
  }

  detail::Site site;
};

struct ManySpec {
  UnicastSpec unicast() const noexcept { return {{"a unicast sink", where}}; }
  MulticastSpec multicast() const noexcept { return {{"a multicast sink", where}}; }
  ReplaySpec replay() const noexcept { return {{"a replay sink", where}}; }

  detail::Where where;
};

/// As in `sinks::many().multicast().direct_best_effort<Price>()`.
inline ManySpec many(detail::Where where = detail::Where::current()) noexcept { return {where}; }

template <class T>
One<T> one(detail::Where where = detail::Where::current()) {
  return One<T>(detail::broadcast_sink({"sinks::one", where}, detail::single_result_rules(detail::copy_item<T>)));
}

template <class T = void>
Empty<T> empty(detail::Where where = detail::Where::current()) {
  return Empty<T>(detail::broadcast_sink({"sinks::empty", where}, detail::single_result_rules(nullptr)));
}

}  // namespace sluice::sinks
