#pragma once

#include <sluice/reactive/demand.hpp>
#include <sluice/reactive/detail/recipe.hpp>
#include <sluice/reactive/scheduler.hpp>

#include <memory>

namespace sluice::detail {

/// Runs `source` on a worker of `scheduler`, and returns its signals to the subscriber's worker.
/// Demand passes through, at most 256 at a time.
Source subscribe_on(Site site, Source source, Scheduler scheduler);

/// Leaves `source` on the subscriber's worker, and moves the steps after it to `scheduler`.
/// Keeps `prefetch` elements requested.
Source publish_on(Site site, Source source, Scheduler scheduler, Demand prefetch);

/// Subscribes `down` to `source` on the worker behind `mailbox`, hopping only if that is not the current one.
/// The caller keeps `source` as it would for `Recipe::subscribe`.
void subscribe_at(const std::shared_ptr<Mailbox>& mailbox, const Source& source, Receiver& down) noexcept;

/// Subscribes `down` to steps that follow a `publish_on`, on the scheduler that it named.
void subscribe_where_placed(const Source& source, Receiver& down) noexcept;

}  // namespace sluice::detail
