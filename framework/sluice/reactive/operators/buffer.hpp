#pragma once

#include <sluice/reactive/demand.hpp>
#include <sluice/reactive/detail/adapters.hpp>
#include <sluice/reactive/duration.hpp>

namespace sluice::detail {

// Operators that gather elements into vectors. None emits an empty one, and an error discards the unfinished one.

/// Makes a vector of all `items`. The first `consumed` leave the queue; the rest are copied.
using Pack = HeldItem (*)(ItemQueue& items, std::size_t consumed);

template <class T, bool MayCopy = false>
HeldItem pack(ItemQueue& items, std::size_t consumed) {
  std::vector<T> batch;
  batch.reserve(items.size());
  while (batch.size() < consumed && !items.empty()) batch.push_back(items.pop().item().take<T>());
  if constexpr (MayCopy) {
    for (std::size_t index = 0; index < items.size(); ++index) batch.push_back(items.at(index).as<T>());
  }
  return held(std::move(batch));
}

/// Starts a batch of `size` every `skip` elements. Requests just the elements that the requested batches need.
Source buffer(Site site, Source source, Pack pack, Demand size, Demand skip);

/// Ends a batch at `size` elements, or `wait` after its first. One that is due with no demand goes on filling.
/// Keeps `size` elements requested for each requested batch.
Source buffer_timeout(Site site, Source source, Pack pack, Demand size, Duration wait);

/// Ends a batch at each element of `boundaries`, and completes when that does. One that is due with no demand stays
/// open. Keeps 256 elements requested while there is demand.
Source buffer_at(Site site, Source source, Pack pack, Source boundaries);

/// Where a batch ends, relative to an element.
enum class Cut { none, before, after, instead };
/// The first argument is state that lasts for the subscription.
using CutFor = Function<Cut(HeldItem&, Item)>;

/// Ends batches where `cut_for` says. Requests one element at a time while there is demand.
Source buffer_where(Site site, Source source, Pack pack, CutFor cut_for);

}  // namespace sluice::detail
