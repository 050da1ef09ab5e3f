#pragma once

#include <sluice/reactive/detail/function.hpp>
#include <sluice/reactive/detail/recipe.hpp>

namespace sluice::detail {

/// Calls `supply` for each subscription, and subscribes to its result. Demand passes through.
Source defer_source(Site site, Function<Source()> supply, WorkerPool* placement = nullptr);

/// Subscribes `down` to `source`, and keeps that recipe for as long as its stages run.
void subscribe_owning(Source source, Receiver& down) noexcept;

/// `source`, with the steps after it left on their subscriber's worker even if it ends in a `publish_on`.
Source unplaced(Source source);

}  // namespace sluice::detail
