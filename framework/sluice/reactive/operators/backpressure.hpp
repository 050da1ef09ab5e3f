#pragma once

#include <sluice/reactive/demand.hpp>
#include <sluice/reactive/detail/untyped.hpp>

namespace sluice {

/// What `on_backpressure_buffer` does with an element that arrives when its buffer is full.
enum class BufferOverflowStrategy {
  /// Cancels the source, and fails with OverflowError after the buffered elements.
  error,
  drop_latest,
  drop_oldest,
};

namespace detail {

struct Backpressure {
  /// How many elements may wait for demand.
  Demand capacity = unbounded;
  BufferOverflowStrategy strategy = BufferOverflowStrategy::error;
  /// Sees each element that does not fit, before it is discarded.
  Function<void(Item)> on_overflow;
  /// Whether the source's error goes ahead of waiting elements.
  bool errors_overtake = false;
};

/// Requests everything, and keeps what there is no demand for as `policy` says.
Source on_backpressure(Site site, Source source, Backpressure policy);

/// Runs a source of at most one element without waiting for demand.
Source run_eagerly(Site site, Source source);

/// Requests `high_tide` elements, and `low_tide` more each time that many have been emitted. An error waits its turn.
Source limit_rate(Site site, Source source, Demand high_tide, Demand low_tide);

}  // namespace detail
}  // namespace sluice
