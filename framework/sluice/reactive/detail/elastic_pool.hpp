#pragma once

#include <sluice/reactive/scheduler.hpp>

namespace sluice::detail {

/// A pool for work that blocks. Each lease gets a worker of its own, and whichever thread is free takes that
/// worker's next turn, so nothing waits behind a blocked call while a thread is idle.
/// It refuses a lease when `max_threads + max_queued` are held.
std::shared_ptr<WorkerPool> make_elastic_pool(std::string name, std::size_t max_threads, std::size_t max_queued);

}  // namespace sluice::detail
