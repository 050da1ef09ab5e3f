#pragma once

#include <sluice/reactive/context.hpp>
#include <sluice/reactive/detail/recipe.hpp>

// Operators that change the Context of the steps before them. Demand passes through.
namespace sluice::detail {

Source context_write(Site site, Source source, Function<Context(Context)> change);

/// Adds `hook` ahead of any that a later step has set.
Source on_discard(Site site, Source source, Function<void(Item)> hook);

/// Errors record each step of `source` that they pass.
Source leave_trail(Source source);

}  // namespace sluice::detail
