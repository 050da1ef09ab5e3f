#pragma once

#include <sluice/reactive/detail/untyped.hpp>
#include <sluice/reactive/synchronous_sink.hpp>

namespace sluice::detail {

/// Each callback's first argument is the subscription's state. Only `step` is required.
struct Generator {
  Function<void(HeldItem&)> start;
  Function<void(HeldItem&, Round&)> step;
  /// Runs once, after the stream has ended or been cancelled.
  Function<void(HeldItem&)> clean_up;
};

/// Calls `step` once for each element that is requested.
Source generate(Site site, Generator generator);

}  // namespace sluice::detail
