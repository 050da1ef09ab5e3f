#include <sluice/reactive/scheduler.hpp>

#include <sluice/reactive/detail/worker_thread.hpp>
#include <sluice/reactive/error.hpp>

#include <algorithm>
#include <atomic>
#include <limits>
#include <mutex>
#include <vector>

namespace sluice {
namespace {

using detail::WorkerThread;

constexpr std::size_t any_number = std::numeric_limits<std::size_t>::max();

/// Gives each subscription the least busy thread, and starts a thread when none is free.
class ThreadPool final : public detail::WorkerPool {
 public:
  ThreadPool(std::string name, std::size_t max_threads, std::size_t max_queued, WorkerThread::Blocking blocking)
      : name_(std::move(name)), max_threads_(max_threads), max_queued_(max_queued), blocking_(blocking) {
    if (max_threads == 0) throw std::invalid_argument("scheduler \"" + name_ + "\" needs at least one thread");
  }

  detail::Lease lease() override {
    const std::lock_guard lock(mutex_);
    Member* chosen = nullptr;
    std::size_t queued = 0;
    for (Member& member : members_) {
      queued += std::max<std::size_t>(*member.leases, 1) - 1;
      if (chosen == nullptr || *member.leases < *chosen->leases) chosen = &member;
    }
    if (chosen == nullptr || *chosen->leases > 0) {
      if (members_.size() < max_threads_) {
        chosen = &members_.emplace_back(Member{std::make_unique<WorkerThread>(name_, blocking_)});
      } else if (queued >= max_queued_) {
        throw RejectedError("scheduler \"" + name_ + "\" is full: " + std::to_string(max_threads_) +
                            " threads are busy and " + std::to_string(queued) + " subscriptions are waiting");
      }
    }
    ++*chosen->leases;
    return {chosen->thread->mailbox(), {nullptr, [leases = chosen->leases](void*) { --*leases; }}};
  }

 private:
  struct Member {
    std::unique_ptr<WorkerThread> thread;
    std::shared_ptr<std::atomic<std::size_t>> leases = std::make_shared<std::atomic<std::size_t>>(0);
  };

  const std::string name_;
  const std::size_t max_threads_;
  const std::size_t max_queued_;
  const WorkerThread::Blocking blocking_;
  std::mutex mutex_;
  std::vector<Member> members_;
};

}  // namespace

inline namespace schedulers {

Scheduler immediate() { return Scheduler(nullptr); }

Scheduler single() {
  static const Scheduler shared = new_single("sluice-single");
  return shared;
}

Scheduler parallel() {
  static const Scheduler shared = new_parallel("sluice-parallel", usable_cores());
  return shared;
}

Scheduler bounded_elastic() {
  static const Scheduler shared = new_bounded_elastic("sluice-elastic", std::size_t{10} * usable_cores(), 100'000);
  return shared;
}

Scheduler new_single(std::string name) { return new_parallel(std::move(name), 1); }

Scheduler new_parallel(std::string name, std::size_t threads) {
  return Scheduler(std::make_shared<ThreadPool>(std::move(name), threads, any_number, WorkerThread::Blocking::refused));
}

Scheduler new_bounded_elastic(std::string name, std::size_t threads, std::size_t queued) {
  return Scheduler(std::make_shared<ThreadPool>(std::move(name), threads, queued, WorkerThread::Blocking::allowed));
}

}  // namespace schedulers
}  // namespace sluice
