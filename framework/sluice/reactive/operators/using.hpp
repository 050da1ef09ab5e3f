#pragma once

#include <sluice/reactive/detail/adapters.hpp>
#include <sluice/reactive/operators/fold.hpp>

namespace sluice::detail {

// Operators that tie a resource to a subscription. Demand passes through.

struct Using {
  Function<HeldItem()> acquire;
  SourceFor use;
  /// Runs once, however the subscription ends. The resource is destroyed when the subscription is freed.
  Function<void(Item)> release;
  /// Releases before the end is signalled, so that a failure to release takes its place; otherwise after.
  bool eager;
  /// An element is as good as the end.
  bool is_mono;
};

Source using_resource(Site site, Using steps);

template <class Acquire, class Use, class Release>
Source using_resource(Site site, Acquire acquire, Use use, Release release, bool eager, bool is_mono) {
  using Resource = ResultOf<Acquire>;
  auto release_item = [release = std::move(release)](Item item) { call_with(release, item.as<Resource>()); };
  return using_resource(site, {[acquire = std::move(acquire)] { return held(call(acquire)); },
                               source_for_kept<Resource>(std::move(use)), std::move(release_item), eager, is_mono});
}

/// Each but `use` makes a source that cleans up. Once started, that runs to its end even if the subscriber cancels.
struct UsingWhen {
  SourceFor use;
  SourceFor on_complete;
  Function<Source(Item, const Error&)> on_error;
  SourceFor on_cancel;
  /// The element waits for the clean-up too.
  bool is_mono;
};

/// Takes the first element of `resources`, and ends only after its clean-up has.
Source using_when(Site site, Source resources, UsingWhen steps);

template <class P, class Use, class OnComplete, class OnError, class OnCancel>
Source using_when(Site site, P resources, Use use, OnComplete on_complete, OnError on_error, OnCancel on_cancel,
                  bool is_mono) {
  using Resource = ElementOf<P>;
  auto after_error = [on_error = std::move(on_error)](Item item, const Error& error) {
    if constexpr (std::is_invocable_v<const OnError&, Resource&, const Error&>) {
      return any_source(call(on_error, item.as<Resource>(), error));
    } else {
      return any_source(call(on_error, item.as<Resource>()));
    }
  };
  Source first = std::move(resources).source();
  if constexpr (IsFlux<P>) first = element_at(site, std::move(first), 0);
  return using_when(site, std::move(first),
                    {source_for_kept<Resource>(std::move(use)), source_for_kept<Resource>(std::move(on_complete)),
                     std::move(after_error), source_for_kept<Resource>(std::move(on_cancel)), is_mono});
}

}  // namespace sluice::detail
