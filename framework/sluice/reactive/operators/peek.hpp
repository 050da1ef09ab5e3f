#pragma once

#include <sluice/reactive/demand.hpp>
#include <sluice/reactive/detail/function.hpp>
#include <sluice/reactive/detail/recipe.hpp>
#include <sluice/reactive/error.hpp>
#include <sluice/reactive/signal_type.hpp>

namespace sluice::detail {

/// Callbacks that see signals on their way through. Each but `finally` runs before its signal is passed on.
/// One that throws fails the stream; if the stream is already over, its error is logged.
struct Observers {
  Function<void()> subscribe;
  Function<void(Demand)> request;
  Function<void(Item)> next;
  Function<void(const Error&)> error;
  Function<void()> complete;
  Function<void()> cancel;
  Function<void(SignalType)> finally;
};

/// Demand passes through.
Source peek(Site site, Source source, Observers observers);

}  // namespace sluice::detail
