#pragma once

#include <sluice/reactive/detail/recipe.hpp>
#include <sluice/reactive/error.hpp>

namespace sluice::detail {

Source empty_source(Site site = {"empty"});
Source error_source(Site site, Error error);
Source never_source(Site site);

/// What `mono::empty()` and `mono::error(e)` give when no type is named. They convert to any Mono or Flux.
struct [[nodiscard]] UntypedEmpty {};
struct [[nodiscard]] UntypedError {
  Error error;
};

}  // namespace sluice::detail
