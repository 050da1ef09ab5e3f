#pragma once

#include <sluice/reactive/detail/broadcast_rules.hpp>
#include <sluice/reactive/detail/recipe.hpp>

namespace sluice::detail {

/// Puts a Flux of the right element type around a window's source.
using WrapWindow = void (*)(Source window, HeldItem& flux);

template <class T>
void wrap_window(Source window, HeldItem& flux) {
  Flux<T> typed(std::move(window));
  flux.hold(Item::of(typed));
}

struct WindowElements {
  WrapWindow wrap;
  /// Null if elements cannot be copied, and then windows cannot overlap.
  Copier copy;
};

template <class T>
WindowElements window_elements() {
  if constexpr (is_copyable<T>) {
    return {wrap_window<T>, copy_item<T>};
  } else {
    return {wrap_window<T>, nullptr};
  }
}

/// Opens a window of `size` elements at every `skip`-th. A request for windows asks the source for their elements,
/// but never more than 65,536 ahead of the windows' subscribers.
Source window_by_count(Site site, Source source, WindowElements elements, Demand size, Demand skip);

/// Opens a window at subscription and every `shift`, and closes each after `span`. A window that reaches `max_size`
/// gives way to the next at once. The source is read up to 256 elements ahead of the windows' subscribers. While a
/// window is waiting to be requested, it stays open and the clock opens no other.
Source window_by_time(Site site, Source source, WindowElements elements, Duration span, Duration shift,
                      Demand max_size);

}  // namespace sluice::detail
