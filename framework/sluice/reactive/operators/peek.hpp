#pragma once

#include <sluice/reactive/demand.hpp>
#include <sluice/reactive/detail/function.hpp>
#include <sluice/reactive/detail/recipe.hpp>
#include <sluice/reactive/error.hpp>
#include <sluice/reactive/signal_type.hpp>

namespace sluice::detail {

/// Callbacks that see signals on their way through. Each but the last two runs before its signal is passed on.
/// One that throws fails the stream; if the stream is already over, its error is logged.
struct Observers {
  Function<void()> subscribe;
  Function<void(Demand)> request;
  Function<void(Item)> next;
  Function<void(const Error&)> error;
  Function<void()> complete;
  /// Completion with no element.
  Function<void()> empty;
  Function<void()> cancel;
  /// After completion or an error.
  Function<void()> terminated;
  Function<void(SignalType)> finally;
  /// A Mono has finished once it emits, so `complete` and `terminated` then run around its element.
  bool is_mono = false;
};

/// Demand passes through.
Source peek(Site site, Source source, Observers observers);

}  // namespace sluice::detail
