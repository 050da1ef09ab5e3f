#pragma once

#include <sluice/reactive/detail/adapters.hpp>

#include <set>
#include <unordered_set>

namespace sluice::detail {

// Comparing elements by a key.

struct Itself {
  template <class T>
  const T& operator()(const T& element) const noexcept {
    return element;
  }
};

struct Equal {
  bool operator()(const auto& a, const auto& b) const { return a == b; }
};

struct Less {
  bool operator()(const auto& a, const auto& b) const { return a < b; }
};

template <class Key>
using SeenKeys =
    std::conditional_t<std::is_default_constructible_v<std::hash<Key>>, std::unordered_set<Key>, std::set<Key>>;

/// Tells whether an element's key differs from the one in `last`, and if so puts it there.
template <class T, class F, class Same>
auto key_changes(F key_of, Same same) {
  return [key_of = std::move(key_of), same = std::move(same)](HeldItem& last, Item item) {
    using Key = ResultOf<F, const T&>;
    Key key(call(key_of, item.as<const T>()));
    if (last && call(same, last.item().as<const Key>(), std::as_const(key))) return false;
    last.hold(Item::of(key));
    return true;
  };
}

}  // namespace sluice::detail
