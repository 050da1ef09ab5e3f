#pragma once

#include <sluice/reactive/demand.hpp>
#include <sluice/reactive/detail/function.hpp>
#include <sluice/reactive/detail/item_queue.hpp>
#include <sluice/reactive/grouped_flux.hpp>

namespace sluice::detail {

template <class K>
inline constexpr bool is_hashable = std::is_default_constructible_v<std::hash<K>>;
template <class A, class B>
inline constexpr bool is_hashable<std::pair<A, B>> = is_hashable<A> && is_hashable<B>;
template <class... Members>
inline constexpr bool is_hashable<std::tuple<Members...>> = (is_hashable<Members> && ...);

/// std::hash, which pairs and tuples get member by member.
template <class K>
std::size_t hash_key(const K& key) {
  if constexpr (is_instance_of<K, std::pair> || is_instance_of<K, std::tuple>) {
    constexpr std::size_t multiplier = 1'000'003;
    std::size_t hash = 0;
    std::apply([&hash](const auto&... member) { ((hash = hash * multiplier + hash_key(member)), ...); }, key);
    return hash;
  } else {
    return std::hash<K>{}(key);
  }
}

/// What `group_by` needs to know of its types.
struct Grouping {
  std::size_t (*hash)(Item key);
  bool (*equal)(Item a, Item b);
  void (*wrap)(Item key, Source group, HeldItem& flux);
  Function<void(Item element, HeldItem& key)> key_of;
  /// Empty if groups hold the elements themselves.
  Function<void(Item element, HeldItem& value)> value_of;
};

template <class K, class V>
Grouping grouping() {
  static_assert(is_hashable<K> && std::equality_comparable<K>,
                "group_by's key needs == and std::hash, or must be a pair or tuple of types that have them");
  return {[](Item key) { return hash_key(key.as<K>()); }, [](Item a, Item b) -> bool { return a.as<K>() == b.as<K>(); },
          [](Item key, Source group, HeldItem& flux) {
            GroupedFlux<K, V> typed(key.as<K>(), std::move(group));
            flux.hold(Item::of(typed));
          }};
}

/// Keeps `prefetch` elements requested ahead of the groups' subscribers; see Splitter for groups that have none.
/// A key whose group was cancelled gets a new one. A group that is dropped unsubscribed discards its elements.
Source group_by(Site site, Source source, Grouping grouping, Demand prefetch);

}  // namespace sluice::detail
