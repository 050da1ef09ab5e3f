#pragma once

#include <sluice/reactive/detail/function.hpp>
#include <sluice/reactive/detail/recipe.hpp>
#include <sluice/reactive/error.hpp>

// Operators that go on with another source. Unmet demand carries over to it.
namespace sluice::detail {

Source switch_if_empty(Site site, Source source, Source fallback);

/// `resume` gives a null Source for an error that it leaves alone.
Source on_error_resume(Site site, Source source, Function<Source(const Error&)> resume);

/// For a source of at most one element: goes on with what `next` makes of it, once the source has completed.
Source continue_with(Site site, Source source, Function<Source(Item)> next);

/// The same, but requests that element without waiting for demand, and passes demand on to the next source.
Source continue_with_many(Site site, Source source, Function<Source(Item)> next);

}  // namespace sluice::detail
