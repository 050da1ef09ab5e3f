#pragma once

#include <sluice/reactive/detail/recipe.hpp>

namespace sluice::detail {

/// A Mono made only of a ready value and steps that can be worked out by plain calls, with no running state.
class SettlingRecipe : public Recipe {
 public:
  using Recipe::Recipe;

  /// Works the steps out at the first request, which is when the value would have reached them.
  void subscribe(Receiver& down) const noexcept final;

  /// Runs the steps' callbacks, and gives the outcome or what remains to be waited for.
  virtual Source settled_source() const noexcept = 0;
  /// The same pipeline as ordinary operators. It runs nothing.
  virtual Source as_operators() const noexcept = 0;
};

}  // namespace sluice::detail
