#include <sluice/reactive/scheduler.hpp>

#include <sluice/reactive/detail/elastic_pool.hpp>
#include <sluice/reactive/detail/worker_thread.hpp>
#include <sluice/reactive/error.hpp>

#include <atomic>
#include <mutex>
#include <vector>

namespace sluice {
namespace {

using detail::WorkerThread;

void require_a_thread(const std::string& name, std::size_t threads) {
  if (threads == 0) throw std::invalid_argument("scheduler \"" + name + "\" needs at least one thread");
}

/// For work that never blocks. Gives each subscription the least busy thread, and starts one when none is free.
class ThreadPool final : public detail::WorkerPool {
 public:
  ThreadPool(std::string name, std::size_t max_threads) : name_(std::move(name)), max_threads_(max_threads) {}

  detail::Lease lease() override {
    const std::lock_guard lock(mutex_);
    Member* chosen = nullptr;
    for (Member& member : members_) {
      if (chosen == nullptr || *member.leases < *chosen->leases) chosen = &member;
    }
    if (chosen == nullptr || (*chosen->leases > 0 && members_.size() < max_threads_)) {
      chosen = &members_.emplace_back(Member{std::make_unique<WorkerThread>(name_)});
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
  require_a_thread(name, threads);
  return Scheduler(std::make_shared<ThreadPool>(std::move(name), threads));
}

Scheduler new_bounded_elastic(std::string name, std::size_t threads, std::size_t queued) {
  require_a_thread(name, threads);
  return Scheduler(detail::make_elastic_pool(std::move(name), threads, queued));
}

}  // namespace schedulers
}  // namespace sluice
