#pragma once

#include <sluice/reactive/flux_slicing_operators.hpp>
#include <sluice/reactive/operators/collect_list.hpp>
#include <sluice/reactive/operators/fold.hpp>

#include <map>

namespace sluice {

/// The operators that make one result from a Flux. Each requests everything at the first demand, and cancels the
/// source as soon as it has its answer.
template <class T>
class FluxReducingOperators : public FluxSlicingOperators<T> {
  using Value = detail::Element<T>;
  using Where = detail::Where;
  using Item = detail::Item;
  using HeldItem = detail::HeldItem;
  using MonoOfBool = Mono<detail::Dependent<bool, T>>;

 public:
  // Accumulating

  /// Combines the elements with `combine(so_far, element)`. Empty if the source is.
  template <class F>
  Mono<T> reduce(F combine, Where where = Where::current()) const {
    auto step = [combine = std::move(combine)](HeldItem& so_far, Item item) {
      detail::accumulate<Value, Value>(combine, so_far, item);
      return true;
    };
    return folded<T>({"reduce", where}, {.step = std::move(step), .abandon = &detail::discard_state});
  }

  /// The same, starting from a copy of `seed` or from `make_seed()`.
  template <class Seed, detail::NotWhere F>
  auto reduce(Seed seed, F combine, Where where = Where::current()) const {
    return reduce_with([seed = detail::Stored<Seed>(std::move(seed))] { return seed; }, std::move(combine), where);
  }
  template <class Make, class F>
  auto reduce_with(Make make_seed, F combine, Where where = Where::current()) const {
    using Result = detail::ResultOf<Make>;
    auto step = [combine = std::move(combine)](HeldItem& so_far, Item item) {
      detail::accumulate<Result, Value>(combine, so_far, item);
      return true;
    };
    return folded<Result>(
        {"reduce", where},
        {.start = detail::seeder(std::move(make_seed)), .step = std::move(step), .abandon = &detail::discard_state});
  }

  /// Calls `add(container, element)` for each element, on a container from `make()`.
  template <class Make, class F>
  auto collect(Make make, F add, Where where = Where::current()) const {
    using Result = detail::ResultOf<Make>;
    auto step = [add = std::move(add)](HeldItem& container, Item item) {
      detail::call(add, container.item().as<Result>(), item.take<Value>());
      return true;
    };
    return folded<Result>(
        {"collect", where},
        {.start = detail::seeder(std::move(make)), .step = std::move(step), .abandon = &detail::discard_state});
  }

  /// Every element in one vector, as they came or sorted.
  Mono<std::vector<Value>> collect_list(Where where = Where::current()) const {
    return Mono<std::vector<Value>>(
        detail::make_operator<detail::CollectListStage<Value>>({"collect_list", where}, this->upstream()));
  }
  template <class F = detail::Less>
  auto collect_sorted_list(F less = {}, Where where = Where::current()) const {
    return this->sort(std::move(less), where).collect_list(where);
  }

  /// A std::map from `key_of(element)` to the last element with that key, or to `value_of` it.
  template <class K, class V = detail::Moved>
  auto collect_map(K key_of, V value_of = {}, Where where = Where::current()) const {
    using Map = std::map<detail::ResultOf<K, const Value&>, detail::ResultWith<V, Value>>;
    auto add = [key_of = std::move(key_of), value_of = std::move(value_of)](Map& map, Value element) {
      typename Map::key_type key(detail::call(key_of, std::as_const(element)));
      map.insert_or_assign(std::move(key), detail::call_with(value_of, element));
    };
    return collect([] { return Map(); }, std::move(add), where);
  }

  /// A std::map from `key_of(element)` to a vector of the elements with that key, or of `value_of` each.
  template <class K, class V = detail::Moved>
  auto collect_multimap(K key_of, V value_of = {}, Where where = Where::current()) const {
    using Map = std::map<detail::ResultOf<K, const Value&>, std::vector<detail::ResultWith<V, Value>>>;
    auto add = [key_of = std::move(key_of), value_of = std::move(value_of)](Map& map, Value element) {
      auto& group = map[detail::call(key_of, std::as_const(element))];
      group.push_back(detail::call_with(value_of, element));
    };
    return collect([] { return Map(); }, std::move(add), where);
  }

  Mono<detail::Dependent<std::int64_t, T>> count(Where where = Where::current()) const {
    return Mono<detail::Dependent<std::int64_t, T>>(detail::count_elements({"count", where}, this->upstream()));
  }

  // Asking

  template <class F>
  MonoOfBool any(F test, Where where = Where::current()) const {
    return MonoOfBool(
        detail::search({"any", where}, this->upstream(), detail::item_test<Value>(std::move(test)), true));
  }

  template <class F>
  MonoOfBool all(F test, Where where = Where::current()) const {
    return MonoOfBool(
        detail::search({"all", where}, this->upstream(), detail::item_test<Value>(std::move(test)), false));
  }

  MonoOfBool has_element(Value wanted, Where where = Where::current()) const {
    return any([wanted = std::move(wanted)](const Value& element) { return element == wanted; }, where);
  }

  MonoOfBool has_elements(Where where = Where::current()) const {
    return MonoOfBool(detail::has_elements({"has_elements", where}, this->upstream()));
  }

  // Picking one

  /// The first element, if any.
  Mono<T> next(Where where = Where::current()) const {
    return Mono<T>(detail::element_at({"next", where}, this->upstream(), 0));
  }

  /// The element at `index`, from 0. A shorter source gives `fallback`, or else std::out_of_range.
  Mono<T> element_at(Demand index, Where where = Where::current()) const {
    return Mono<T>(detail::require_element_at({"element_at", where}, this->upstream(), index));
  }
  Mono<T> element_at(Demand index, Value fallback, Where where = Where::current()) const {
    return Mono<T>(detail::element_at({"element_at", where}, this->upstream(), index))
        .default_if_empty(std::move(fallback), where);
  }

  /// The last element. An empty source gives `fallback`, or else NoSuchElementError.
  Mono<T> last(Where where = Where::current()) const {
    const detail::Site site{"last", where};
    return Mono<T>(detail::require_element(site, detail::last_element(site, this->upstream())));
  }
  Mono<T> last(Value fallback, Where where = Where::current()) const {
    return Mono<T>(detail::last_element({"last", where}, this->upstream()))
        .default_if_empty(std::move(fallback), where);
  }

  /// The only element. A second gives TooManyElementsError; none gives `fallback`, or else NoSuchElementError.
  Mono<T> single(Where where = Where::current()) const {
    const detail::Site site{"single", where};
    return Mono<T>(detail::require_element(site, detail::single_element(site, this->upstream())));
  }
  Mono<T> single(Value fallback, Where where = Where::current()) const {
    return single_or_empty(where).default_if_empty(std::move(fallback), where);
  }
  Mono<T> single_or_empty(Where where = Where::current()) const {
    return Mono<T>(detail::single_element({"single_or_empty", where}, this->upstream()));
  }

 private:
  template <class U>
  Mono<U> folded(detail::Site site, detail::Fold steps) const {
    return Mono<U>(detail::fold(site, this->upstream(), std::move(steps)));
  }
};

}  // namespace sluice
