#pragma once

#include <sluice/reactive/connectable_flux.hpp>
#include <sluice/reactive/detail/call.hpp>
#include <sluice/reactive/operators/group_by.hpp>
#include <sluice/reactive/operators/window.hpp>

namespace sluice {

/// The operators that let several subscribers use one run of a Mono. Each subscriber gets a copy of the value, on its
/// own scheduler. The run has the scheduler and the Context of the subscriber that started it.
template <class T>
class MonoSharingOperators {
  using Value = detail::Element<T>;
  using Where = detail::Where;

 public:
  /// Runs once, and keeps the result for later subscribers. If all leave before it comes, the run is cancelled.
  Mono<T> share(Where where = Where::current()) const {
    const detail::Site site{"share", where};
    return Mono<T>(kept(site, detail::fixed_ttl(site, forever))->ref_count(site, 1, {}));
  }

  /// Runs once, even if its subscribers leave, and keeps the value, emptiness or error for `ttl` after it comes.
  Mono<T> cache(Duration ttl = forever, Where where = Where::current()) const {
    const detail::Site site{"cache", where};
    return Mono<T>(kept(site, detail::fixed_ttl(site, ttl))->auto_connect(site, 1));
  }

  /// Keeps the result for `for_value(value)`, `for_error(error)` or `for_empty()`. Zero does not keep it.
  template <class ForValue, class ForError, class ForEmpty>
  Mono<T> cache(ForValue for_value, ForError for_error, ForEmpty for_empty, Where where = Where::current()) const {
    const detail::Site site{"cache", where};
    auto ttl = [for_value = std::move(for_value), for_error = std::move(for_error), for_empty = std::move(for_empty)](
                   const detail::Item* value, const Error* error) -> Duration {
      if (value != nullptr) return detail::call(for_value, std::as_const(value->as<Value>()));
      if (error != nullptr) return detail::call(for_error, *error);
      return detail::call(for_empty);
    };
    return Mono<T>(kept(site, std::move(ttl))->auto_connect(site, 1));
  }

 private:
  detail::Ref<const detail::Connectable> kept(detail::Site site, detail::TimeToLive ttl) const {
    return detail::replay_result(site, static_cast<const Mono<T>&>(*this).source(), detail::copy_item<Value>,
                                 std::move(ttl));
  }
};

/// The operators that let several subscribers use one run of a Flux, or split it into several.
template <class T>
class FluxSharingOperators {
  using Value = detail::Element<T>;
  using Item = detail::Item;
  using Where = detail::Where;

  template <class F>
  using KeyOf = detail::Stored<decltype(detail::call(std::declval<const F&>(), std::declval<const Value&>()))>;

 public:
  // Sharing. Each subscriber gets copies of the elements, on its own scheduler.

  /// Runs while there are subscribers, at the pace of the slowest. Late ones miss what came before.
  Flux<T> share(Where where = Where::current()) const {
    const detail::Site site{"share", where};
    return Flux<T>(detail::publish(site, whole(), detail::copy_item<Value>, 256)->ref_count(site, 1, {}));
  }

  /// Runs when it is connected, `prefetch` elements ahead of the slowest subscriber.
  ConnectableFlux<T> publish(Demand prefetch = 256, Where where = Where::current()) const {
    return ConnectableFlux<T>(detail::publish({"publish", where}, whole(), detail::copy_item<Value>, prefetch));
  }

  /// Runs when it is connected, and gives each new subscriber the last `history` elements that are younger than
  /// `ttl`. A finished run is replayed for `ttl`, and the next subscriber then starts another.
  ConnectableFlux<T> replay(Demand history = unbounded, Duration ttl = forever, Where where = Where::current()) const {
    return ConnectableFlux<T>(detail::replay({"replay", where}, whole(), detail::copy_item<Value>, history, ttl));
  }
  ConnectableFlux<T> replay(Duration ttl, Where where = Where::current()) const {
    return replay(unbounded, ttl, where);
  }

  /// `replay`, connected by the first subscriber. The source runs on when subscribers leave.
  Flux<T> cache(Demand history = unbounded, Duration ttl = forever, Where where = Where::current()) const {
    const detail::Site site{"cache", where};
    return Flux<T>(detail::replay(site, whole(), detail::copy_item<Value>, history, ttl)->auto_connect(site, 1));
  }
  Flux<T> cache(Duration ttl, Where where = Where::current()) const { return cache(unbounded, ttl, where); }

  // Splitting. Each window or group can be subscribed once, from any scheduler.

  /// Windows of `size` elements. With `skip`, one opens at every `skip`-th element, so they overlap or leave gaps.
  Flux<Flux<T>> window(Demand size, Where where = Where::current()) const { return window(size, size, where); }
  Flux<Flux<T>> window(Demand size, Demand skip, Where where = Where::current()) const {
    return Flux<Flux<T>>(detail::window_by_count({"window", where}, whole(), detail::window_elements<T>(), size, skip));
  }

  /// Windows that last `span`, empty ones too. With `shift`, one opens that often.
  Flux<Flux<T>> window(Duration span, Where where = Where::current()) const { return window(span, span, where); }
  Flux<Flux<T>> window(Duration span, Duration shift, Where where = Where::current()) const {
    return Flux<Flux<T>>(
        detail::window_by_time({"window", where}, whole(), detail::window_elements<T>(), span, shift, unbounded));
  }

  /// Windows that close after `max_size` elements or `max_time`, whichever comes first.
  Flux<Flux<T>> window_timeout(Demand max_size, Duration max_time, Where where = Where::current()) const {
    return Flux<Flux<T>>(detail::window_by_time({"window_timeout", where}, whole(), detail::window_elements<T>(),
                                                max_time, max_time, max_size));
  }

  /// A GroupedFlux for each distinct `key_of(element)`, read `prefetch` elements ahead of the groups' subscribers.
  template <class KeyFor>
  auto group_by(KeyFor key_of, Demand prefetch = 256, Where where = Where::current()) const {
    return grouped<Value>(std::move(key_of), {}, prefetch, where);
  }

  /// The same, where the groups hold `value_of(element)`.
  template <class KeyFor, class ValueFor>
    requires(!std::is_arithmetic_v<ValueFor>)
  auto group_by(KeyFor key_of, ValueFor value_of, Demand prefetch = 256, Where where = Where::current()) const {
    using Mapped = detail::ResultWith<ValueFor, Value>;
    auto map = [value_of = std::move(value_of)](Item element, detail::HeldItem& held) {
      Mapped value(detail::call_with(value_of, element.as<Value>()));
      held.hold(Item::of(value));
    };
    return grouped<Mapped>(std::move(key_of), std::move(map), prefetch, where);
  }

 private:
  detail::Source whole() const { return static_cast<const Flux<T>&>(*this).source(); }

  template <class V, class KeyFor>
  auto grouped(KeyFor key_of, detail::Function<void(Item, detail::HeldItem&)> value_of, Demand prefetch,
               Where where) const {
    using K = KeyOf<KeyFor>;
    detail::Grouping grouping = detail::grouping<K, V>();
    grouping.value_of = std::move(value_of);
    grouping.key_of = [key_of = std::move(key_of)](Item element, detail::HeldItem& held) {
      K key(detail::call(key_of, std::as_const(element.as<Value>())));
      held.hold(Item::of(key));
    };
    return Flux<GroupedFlux<K, V>>(detail::group_by({"group_by", where}, whole(), std::move(grouping), prefetch));
  }
};

}  // namespace sluice
