#pragma once

#include <sluice/reactive/detail/untyped.hpp>
#include <sluice/reactive/synchronous_sink.hpp>

namespace sluice::detail {

/// Decides what becomes of an element. The first argument is state that lasts for the subscription.
using Handler = Function<void(HeldItem&, Item, Round&)>;

/// Emits at most one element for each, and asks for one more whenever it emits none.
Source handle(Site site, Source source, Handler handler);

/// Passes the element on if it is `wanted`, and otherwise discards it.
void pass_if(bool wanted, Item item, Round& round) noexcept;

/// Ends before the first element that fails `test`.
Source take_while(Site site, Source source, ItemTest test);
/// Ends after the first element that passes `test`.
Source take_until(Site site, Source source, ItemTest test);
/// Starts with the first element for which `test` gives `opens_at`.
Source skip_until(Site site, Source source, ItemTest test, bool opens_at);

}  // namespace sluice::detail
