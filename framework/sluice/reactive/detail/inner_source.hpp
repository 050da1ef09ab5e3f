#pragma once

#include <sluice/reactive/detail/call.hpp>
#include <sluice/reactive/detail/recipe.hpp>

namespace sluice::detail {

/// Adapts a callback from a `T` to a Mono or Flux, for the flattening operators.
template <class T, class F>
auto inner_source(F inner_for) {
  return
      [inner_for = std::move(inner_for)](Item item) -> Source { return call_with(inner_for, item.as<T>()).source(); };
}

}  // namespace sluice::detail
