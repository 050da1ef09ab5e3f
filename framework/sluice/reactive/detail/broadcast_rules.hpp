#pragma once

#include <sluice/reactive/demand.hpp>
#include <sluice/reactive/detail/item_queue.hpp>
#include <sluice/reactive/detail/recipe.hpp>
#include <sluice/reactive/detail/traits.hpp>
#include <sluice/reactive/duration.hpp>

namespace sluice::detail {

/// Puts a copy of an element into `copy`, and leaves the original as it was.
using Copier = void (*)(Item original, HeldItem& copy);

template <class T>
void copy_item(Item original, HeldItem& copy) {
  static_assert(is_copyable<T>,
                "each subscriber of a shared stream gets its own copy of an element, so elements must be copyable: "
                "share a std::shared_ptr instead");
  if constexpr (is_copyable<T>) {
    T value(std::as_const(original.as<T>()));
    copy.hold(Item::of(value));
  }
}

/// How a Broadcast treats subscribers that want elements at different speeds.
enum class Pace {
  /// An element waits until every subscriber on the same worker has demand. An error overtakes those that wait.
  slowest,
  /// Each subscriber reads at its own speed, starting with the history.
  own,
  /// An element is refused unless every subscriber has demand.
  all_or_nothing,
  /// An element is refused unless some subscriber has demand, and the others miss it.
  best_effort,
};

struct BroadcastRules {
  Copier copy;
  Pace pace;
  /// How far the slowest subscriber may fall behind before elements are refused.
  Demand capacity = unbounded;
  /// How many past elements a new subscriber gets, and how old they may be.
  Demand history = 0;
  Duration max_age = forever;
  /// Whether elements wait for a subscriber while there is none.
  bool warm_up = false;
  /// Whether the first element ends the stream.
  bool single = false;
};

/// Throws std::invalid_argument if a bound is out of range.
void check(const Site& site, const BroadcastRules& rules);

inline BroadcastRules single_result_rules(Copier copy) {
  return {.copy = copy, .pace = Pace::own, .history = 1, .single = true};
}

}  // namespace sluice::detail
