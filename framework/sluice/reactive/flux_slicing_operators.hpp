#pragma once

#include <sluice/reactive/common_operators.hpp>
#include <sluice/reactive/detail/seen_keys.hpp>
#include <sluice/reactive/operators/hold_back.hpp>
#include <sluice/reactive/operators/slice.hpp>

namespace sluice {

/// The operators that choose some of a Flux's elements.
template <class T>
class FluxSlicingOperators : public CommonOperators<Flux, T> {
  using Common = CommonOperators<Flux, T>;
  using Value = detail::Element<T>;
  using Where = detail::Where;

 public:
  using Common::take;

  /// The first `count` elements. The source is asked for no more, and is then cancelled.
  Flux<T> take(Demand count, Where where = Where::current()) const {
    return Flux<T>(detail::take({"take", where}, this->upstream(), count));
  }

  /// The last `count` elements, once the source completes.
  Flux<T> take_last(Demand count, Where where = Where::current()) const {
    return Flux<T>(detail::take_last({"take_last", where}, this->upstream(), count));
  }

  /// The elements before the first for which `test` is false.
  template <class F>
  Flux<T> take_while(F test, Where where = Where::current()) const {
    return Flux<T>(
        detail::take_while({"take_while", where}, this->upstream(), detail::item_test<Value>(std::move(test))));
  }

  /// The elements up to and including the first for which `test` is true.
  template <class F>
  Flux<T> take_until(F test, Where where = Where::current()) const {
    return Flux<T>(
        detail::take_until({"take_until", where}, this->upstream(), detail::item_test<Value>(std::move(test))));
  }

  /// All but the first `count` elements, or those that come in the first `time`.
  Flux<T> skip(Demand count, Where where = Where::current()) const {
    return Flux<T>(detail::skip({"skip", where}, this->upstream(), count));
  }
  Flux<T> skip(Duration time, Where where = Where::current()) const {
    const detail::Site site{"skip", where};
    if (time <= Duration::zero()) return this->self();
    return Flux<T>(detail::skip_until_other(site, this->upstream(), detail::delay_source(site, time)));
  }

  /// All but the last `count` elements.
  Flux<T> skip_last(Demand count, Where where = Where::current()) const {
    return Flux<T>(detail::skip_last({"skip_last", where}, this->upstream(), count));
  }

  /// The elements from the first for which `test` is false.
  template <class F>
  Flux<T> skip_while(F test, Where where = Where::current()) const {
    return Flux<T>(
        detail::skip_until({"skip_while", where}, this->upstream(), detail::item_test<Value>(std::move(test)), false));
  }

  /// The elements from the first for which `test` is true.
  template <class F>
  Flux<T> skip_until(F test, Where where = Where::current()) const {
    return Flux<T>(
        detail::skip_until({"skip_until", where}, this->upstream(), detail::item_test<Value>(std::move(test)), true));
  }

  /// The elements that come after `other` has emitted or completed.
  template <class P>
  Flux<T> skip_until_other(P other, Where where = Where::current()) const {
    return Flux<T>(
        detail::skip_until_other({"skip_until_other", where}, this->upstream(), detail::any_source(std::move(other))));
  }

  /// Drops elements whose key has come before. It keeps every key, which needs `std::hash` or `<`.
  template <class F = detail::Itself>
  Flux<T> distinct(F key_of = {}, Where where = Where::current()) const {
    using Key = detail::ResultOf<F, const Value&>;
    auto keep_new = [key_of = std::move(key_of)](detail::HeldItem& seen, detail::Item item, detail::Round& round) {
      auto& keys = detail::state_of<detail::SeenKeys<Key>>(seen);
      detail::pass_if(keys.insert(Key(detail::call(key_of, std::as_const(item.as<Value>())))).second, item, round);
    };
    return this->template handled<T>({"distinct", where}, std::move(keep_new));
  }

  /// Drops elements whose key is the `same` as that of the last one kept.
  template <class F = detail::Itself, class Same = detail::Equal>
  Flux<T> distinct_until_changed(F key_of = {}, Same same = {}, Where where = Where::current()) const {
    auto keep_changed = [changes = detail::key_changes<Value>(std::move(key_of), std::move(same))](
                            detail::HeldItem& last, detail::Item item, detail::Round& round) {
      detail::pass_if(changes(last, item), item, round);
    };
    return this->template handled<T>({"distinct_until_changed", where}, std::move(keep_changed));
  }

  /// Every element in order, once the source completes. Equal ones keep their order.
  template <class F = detail::Less>
  Flux<T> sort(F less = {}, Where where = Where::current()) const {
    static_assert(
        std::is_same_v<detail::ResultOf<F, const Value&, const Value&>, bool>,
        "sort's callback must return a bool that says whether its first argument goes first, as for std::sort");
    return Flux<T>(
        detail::sort({"sort", where}, this->upstream(), [less = std::move(less)](detail::Item a, detail::Item b) {
          return detail::call(less, a.as<const Value>(), b.as<const Value>());
        }));
  }
};

}  // namespace sluice
