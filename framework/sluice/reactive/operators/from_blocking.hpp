#pragma once

#include <sluice/reactive/detail/function.hpp>
#include <sluice/reactive/detail/recipe.hpp>
#include <sluice/reactive/scheduler.hpp>

#include <stop_token>

namespace sluice::detail {

/// Waits for demand, then hands an element over. Returns false, and discards it, once the stream is over.
using BlockingEmit = Function<bool(Item)>;
using BlockingProducer = Function<void(BlockingEmit, std::stop_token)>;

/// Runs `produce` on a thread of `scheduler`, even in virtual time, and ends when it returns or throws.
/// It is never ahead of demand, nor more than 256 elements ahead of the subscriber.
Source from_blocking(Site site, BlockingProducer produce, Scheduler scheduler);

}  // namespace sluice::detail
