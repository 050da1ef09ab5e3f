#pragma once

#include <sluice/reactive/detail/function.hpp>
#include <sluice/reactive/detail/item_queue.hpp>
#include <sluice/reactive/detail/recipe.hpp>

#include <vector>

namespace sluice::detail {

// The forms in which operators that do not know their element type take sources and callbacks.

using Sources = std::vector<Source>;
using SourceFor = Function<Source(Item)>;
using ItemTest = Function<bool(Item)>;
/// Makes one element from an array that holds one of each source's.
using Combine = Function<HeldItem(HeldItem*)>;

/// An element that the steps of one subscription share, at an address that does not change.
struct Kept final : Counted {
  explicit Kept(Item item) : element(item) {}
  mutable HeldItem element;
};

template <class T>
void hold(HeldItem& holder, T value) {
  holder.hold(Item::of(value));
}

/// A subscription's state, which starts as `State()`.
template <class State>
State& state_of(HeldItem& state) {
  if (!state) hold(state, State());
  return state.item().as<State>();
}

}  // namespace sluice::detail
