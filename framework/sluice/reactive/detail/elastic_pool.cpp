#include <sluice/reactive/detail/elastic_pool.hpp>

#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/reactive/detail/worker_thread.hpp>
#include <sluice/reactive/error.hpp>

#include <condition_variable>
#include <deque>
#include <map>

namespace sluice::detail {
namespace {

/// Matches workers that have something to do with threads that have not. The threads keep it alive.
class Dispatcher : public std::enable_shared_from_this<Dispatcher> {
 public:
  /// Gives a new worker to the threads. It is freed once its claim is released and nothing lives on it.
  Lease admit() {
    auto* tenant = new Tenant;
    const std::shared_ptr<Mailbox> mailbox = tenant->worker.mailbox();
    mailbox->set_waker([this, tenant] {
      const std::lock_guard lock(mutex_);
      wake(*tenant);
    });
    {
      const std::lock_guard lock(mutex_);
      sleeping_.push_back(*tenant);
      ++tenants_;
    }
    ++claims_;
    const auto release = [self = shared_from_this(), mailbox, tenant](void* /*nothing*/) {
      --self->claims_;
      mailbox->post([tenant] { tenant->claimed = false; });
    };
    return {mailbox, {nullptr, release}};
  }

  std::size_t claims() const noexcept { return claims_; }

  /// Workers that outlive their claim, because a shared source or a bare `subscribe()` still runs on them.
  std::size_t lodgers() const noexcept { return lodgers_; }

  /// A thread's whole life.
  void serve() {
    Seat& seat = take_seat();
    std::unique_lock lock(mutex_);
    while (Tenant* tenant = next_for(seat, lock)) {
      tenant->last_seat = &seat;
      const bool evict = stopping_;
      lock.unlock();
      const bool stays = run(*tenant, evict);
      if (!stays) delete tenant;
      lock.lock();
      if (stays) {
        put_back(*tenant);
      } else {
        --tenants_;
      }
    }
    while (Seat* idle = idle_.pop_front()) idle->called.notify_one();
  }

  /// Has every worker shut down, and then the threads end.
  void stop() {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    while (Tenant* tenant = sleeping_.front()) wake(*tenant);
    while (Seat* idle = idle_.pop_front()) idle->called.notify_one();
  }

 private:
  struct Tenant;
  using Alarms = std::multimap<Instant, Tenant*>;

  /// Where a thread waits.
  struct Seat : ListLink {
    std::condition_variable called;
    Tenant* given = nullptr;
  };

  struct Tenant : ListLink {
    Worker worker;
    // Touched only during its turns.
    bool claimed = true;
    bool lodging = false;
    // Under the lock.
    bool asleep = true;
    Seat* last_seat = nullptr;
    std::optional<Alarms::iterator> alarm;
  };

  Seat& take_seat() {
    const std::lock_guard lock(mutex_);
    return seats_.emplace_back();
  }

  /// Returns whether the worker lives on.
  bool run(Tenant& tenant, bool evict) noexcept {
    const Worker::Scope scope(tenant.worker);
    tenant.worker.take_turn();
    const bool in_use = tenant.worker.is_in_use();
    if (!tenant.claimed && in_use && !std::exchange(tenant.lodging, true)) ++lodgers_;
    if (!evict && (tenant.claimed || in_use || tenant.worker.has_ready_work())) return true;
    tenant.worker.shut_down();
    if (tenant.lodging) --lodgers_;
    return false;
  }

  /// Null when the thread is to end.
  Tenant* next_for(Seat& seat, std::unique_lock<std::mutex>& lock) {
    for (;;) {
      const Instant time = std::chrono::steady_clock::now();
      while (!alarms_.empty() && alarms_.begin()->first <= time) wake(*alarms_.begin()->second);
      if (seat.given != nullptr) return std::exchange(seat.given, nullptr);
      if (Tenant* tenant = ready_.pop_front()) {
        leave_idle(seat);
        return tenant;
      }
      if (stopping_ && tenants_ == 0) return nullptr;
      if (!seat.linked()) idle_.push_back(seat);
      // The first idle thread watches the clock for all.
      if (idle_.front() == &seat && !alarms_.empty()) {
        seat.called.wait_until(lock, Instant(alarms_.begin()->first));
      } else {
        seat.called.wait(lock);
      }
    }
  }

  void leave_idle(Seat& seat) {
    const bool watched_clock = idle_.front() == &seat;
    seat.unlink();
    if (watched_clock && !idle_.empty() && !alarms_.empty()) idle_.front()->called.notify_one();
  }

  void wake(Tenant& tenant) {
    if (!std::exchange(tenant.asleep, false)) return;
    tenant.unlink();
    if (tenant.alarm) alarms_.erase(*std::exchange(tenant.alarm, std::nullopt));
    if (idle_.empty()) return ready_.push_back(tenant);
    // It stays on its last thread while that is free.
    Seat& seat = tenant.last_seat != nullptr && tenant.last_seat->linked() ? *tenant.last_seat : *idle_.front();
    leave_idle(seat);
    seat.given = &tenant;
    seat.called.notify_one();
  }

  void put_back(Tenant& tenant) {
    if (stopping_ || tenant.worker.has_ready_work()) return ready_.push_back(tenant);
    tenant.asleep = true;
    sleeping_.push_back(tenant);
    const Instant deadline = tenant.worker.next_deadline();
    if (deadline == Instant::max()) return;
    tenant.alarm = alarms_.emplace(deadline, &tenant);
    if (*tenant.alarm == alarms_.begin() && !idle_.empty()) idle_.front()->called.notify_one();
  }

  std::atomic<std::size_t> claims_ = 0;
  std::atomic<std::size_t> lodgers_ = 0;

  /// Wakers take this under a mailbox's lock, so nothing is posted while it is held.
  std::mutex mutex_;
  std::deque<Seat> seats_;
  List<Seat> idle_;
  List<Tenant> ready_;
  List<Tenant> sleeping_;
  Alarms alarms_;
  std::size_t tenants_ = 0;
  bool stopping_ = false;
};

class ElasticPool final : public WorkerPool {
 public:
  ElasticPool(std::string name, std::size_t max_threads, std::size_t max_queued)
      : name_(std::move(name)), max_threads_(max_threads), max_queued_(max_queued) {}

  ~ElasticPool() override {
    dispatcher_->stop();
    for (std::thread& thread : threads_) join_unless_on_a_worker(thread);
  }

  Lease lease() override {
    const std::lock_guard lock(mutex_);
    const std::size_t claims = dispatcher_->claims();
    if (claims >= max_threads_ && claims - max_threads_ >= max_queued_) {
      throw RejectedError("scheduler \"" + name_ + "\" is full: " + std::to_string(max_threads_) +
                          " threads are busy and " + std::to_string(max_queued_) + " subscriptions are waiting");
    }
    if (threads_.size() < max_threads_ && threads_.size() <= claims + dispatcher_->lodgers()) {
      threads_.emplace_back([dispatcher = dispatcher_, name = name_] {
        name_this_thread(name);
        dispatcher->serve();
      });
    }
    return dispatcher_->admit();
  }

 private:
  const std::string name_;
  const std::size_t max_threads_;
  const std::size_t max_queued_;
  const std::shared_ptr<Dispatcher> dispatcher_ = std::make_shared<Dispatcher>();
  std::mutex mutex_;
  std::vector<std::thread> threads_;
};

}  // namespace

std::shared_ptr<WorkerPool> make_elastic_pool(std::string name, std::size_t max_threads, std::size_t max_queued) {
  return std::make_shared<ElasticPool>(std::move(name), max_threads, max_queued);
}

}  // namespace sluice::detail
