#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>

namespace sluice {

namespace detail {

class Mailbox;

/// A worker, which its pool counts as in use while `claim` is held.
struct Lease {
  std::shared_ptr<Mailbox> mailbox;
  std::shared_ptr<void> claim;
};

/// A set of workers that subscriptions are spread over.
class WorkerPool {
 public:
  virtual ~WorkerPool() = default;

  /// Picks a worker. Throws RejectedError when full.
  virtual Lease lease() = 0;
};

}  // namespace detail

/// Where `subscribe_on` and `publish_on` move work. A cheap handle that is safe to share.
/// Its threads start when first needed, and end when no handle or pipeline refers to it.
class Scheduler {
 public:
  explicit Scheduler(std::shared_ptr<detail::WorkerPool> pool) noexcept : pool_(std::move(pool)) {}

  /// Null for `immediate()`.
  detail::WorkerPool* pool() const noexcept { return pool_.get(); }

 private:
  std::shared_ptr<detail::WorkerPool> pool_;
};

/// The cores that this process may use, given its affinity and its cgroup's CPU quota.
unsigned usable_cores();

inline namespace schedulers {

/// Stays on the calling worker.
Scheduler immediate();
/// One shared thread, for work that must not overlap. It refuses `block()`.
Scheduler single();
/// A thread per usable core, for computation. They refuse `block()`.
Scheduler parallel();
/// For blocking calls: up to ten threads per usable core, with 100,000 more subscriptions waiting for them.
/// A subscription that has work goes to whichever thread is free, so between calls it may change threads.
Scheduler bounded_elastic();

/// The same kinds, with threads of their own.
Scheduler new_single(std::string name);
Scheduler new_parallel(std::string name, std::size_t threads);
Scheduler new_bounded_elastic(std::string name, std::size_t threads, std::size_t queued);

}  // namespace schedulers
}  // namespace sluice
