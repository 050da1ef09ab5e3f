#pragma once

#include <sluice/web/hub/store.hpp>

namespace sluice::hubs {

/// The store of a hub in one process. It only numbers records, under an epoch of its own; the replica keeps them.
std::unique_ptr<Store> open_memory_store(std::shared_ptr<Replica> replica);

}  // namespace sluice::hubs
