#pragma once

#include <sluice/reactive/demand.hpp>
#include <sluice/reactive/detail/untyped.hpp>
#include <sluice/reactive/duration.hpp>

namespace sluice::detail {

// Operators that keep elements for a while. An error discards those they hold, except in `delay_sequence`.

/// Requests everything, and emits the last `count` elements once the source completes.
Source take_last(Site site, Source source, Demand count);

/// Requests `count` extra elements when it subscribes, and stays that many behind.
Source skip_last(Site site, Source source, Demand count);

/// Requests everything, and emits it in order once the source completes. Equal elements keep their order.
Source sort(Site site, Source source, Function<bool(Item, Item)> less);

/// Emits each element `delay` after it came, and ends after the last. Demand passes through.
Source delay_sequence(Site site, Source source, Duration delay);

}  // namespace sluice::detail
