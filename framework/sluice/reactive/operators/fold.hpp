#pragma once

#include <sluice/reactive/demand.hpp>
#include <sluice/reactive/detail/untyped.hpp>

namespace sluice::detail {

// Operators that make at most one element from many. Each requests everything at the first demand.

/// Each callback's first argument is the subscription's state, which is emitted at the end if it holds anything.
/// Only `step` is required.
struct Fold {
  Function<void(HeldItem&)> start;
  /// Returns false to cancel the source and end now, without `finish`.
  Function<bool(HeldItem&, Item)> step;
  Function<void(HeldItem&)> finish;
  /// Runs after an error or a cancellation.
  Function<void(HeldItem&)> abandon;
};

Source fold(Site site, Source source, Fold steps);

/// A `Fold::abandon` for state that is made of elements.
void discard_state(HeldItem& state) noexcept;

/// Emits a std::int64_t.
Source count_elements(Site site, Source source);
/// Emits `verdict` at the first element for which `test` gives `verdict`, or else its opposite at the end.
Source search(Site site, Source source, ItemTest test, bool verdict);
Source has_elements(Site site, Source source);

// These complete empty if there is no such element.
Source element_at(Site site, Source source, Demand index);
Source last_element(Site site, Source source);
/// Fails with TooManyElementsError at a second element.
Source single_element(Site site, Source source);

/// Fail with NoSuchElementError, or std::out_of_range, in place of completing empty.
Source require_element(Site site, Source source);
Source require_element_at(Site site, Source source, Demand index);

}  // namespace sluice::detail
