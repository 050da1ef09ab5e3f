#pragma once

#include <sluice/reactive/detail/adapters.hpp>
#include <sluice/reactive/operators/concat.hpp>
#include <sluice/reactive/operators/defer.hpp>
#include <sluice/reactive/operators/handle.hpp>
#include <sluice/reactive/operators/just.hpp>

namespace sluice::detail {

/// Emits a seed, then subscribes to `source` and emits each `combine(so_far, element)`. Unmet demand carries over.
template <class T, class Make, class F>
Source scan_with(Site site, Source source, Make make_seed, F combine) {
  using Result = ResultOf<Make>;
  const Function<void(HeldItem&, Item)> step = [combine = std::move(combine)](HeldItem& so_far, Item item) {
    accumulate<Result, T>(combine, so_far, item);
  };
  WorkerPool* placement = source->placement();
  auto supply = [site, source = std::move(source), make_seed = std::move(make_seed), step] {
    const Result seed(call(make_seed));
    const auto handler = [seed, step](HeldItem& so_far, Item item, Round& round) {
      if (!so_far) hold(so_far, seed);
      step(so_far, item);
      hold<Result>(round.element, so_far.item().as<Result>());
    };
    return start_with(site, handle(site, source, handler), just_source(site, seed));
  };
  return defer_source(site, std::move(supply), placement);
}

}  // namespace sluice::detail
