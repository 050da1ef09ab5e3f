#pragma once

#include <sluice/reactive/detail/item_queue.hpp>
#include <sluice/reactive/detail/mono_state.hpp>
#include <sluice/reactive/duration.hpp>

#include <optional>

namespace sluice::detail {

/// Runs `source` to its end on the calling thread, and leaves its last element, if any, in `last`.
/// Throws the source's error, TimeoutError after cancelling, or IllegalStateError on a thread that must not wait.
void block(const Site& site, Source source, Duration timeout, HeldItem& last);

template <class T>
std::optional<T> block_for_last(const Site& site, Source source, Duration timeout) {
  HeldItem last;
  block(site, std::move(source), timeout, last);
  if (!last) return std::nullopt;
  return last.item().take<T>();
}

template <class T>
[[gnu::always_inline]] inline std::optional<T> block_for_value(const Site& site, const MonoState<T>& mono,
                                                               Duration timeout) {
  const bool is_plain_thread =
      this_thread.worker == nullptr && !this_thread.must_not_block && this_thread.context == nullptr;
  if (!mono.can_settle() || !is_plain_thread || records_trails()) {
    return block_for_last<T>(site, mono.source(), timeout);
  }
  MonoState<T> outcome = mono.settled();
  if (T* value = outcome.ready_value()) return std::move(*value);
  return block_for_last<T>(site, keep_alive(std::move(outcome).source(), mono.source()), timeout);
}

}  // namespace sluice::detail
