#pragma once

#include <sluice/reactive/detail/list.hpp>
#include <sluice/reactive/detail/ref.hpp>
#include <sluice/reactive/detail/thread_state.hpp>
#include <sluice/reactive/detail/timer.hpp>

#include <memory>
#include <vector>

namespace sluice::detail {

class Mailbox;

/// Running state that has no downstream to own it, and so belongs to the worker it was made on.
class Root : public Pooled, public ListLink {
 public:
  Root() noexcept;

  /// The worker is shutting down: stop now. The worker then frees it.
  virtual void abandon() noexcept = 0;

 protected:
  /// Has the worker free this after the current dispatch. Later calls do nothing.
  void retire() noexcept;
};

/// A serial scheduler: everything that runs on it may share state without locks.
/// It holds the queues; a subclass or driver decides when to take a turn and how to sleep.
class Worker {
 public:
  /// Elements that sources share in one turn: enough to fill a socket write, in well under a millisecond.
  static constexpr int turn_budget = 2048;

  /// Makes a worker the current one, with an empty Context, until the end of a block.
  class Scope {
   public:
    explicit Scope(Worker& worker) noexcept : outer_(this_thread) {
      this_thread = {&worker, nullptr, turn_budget, outer_.must_not_block, outer_.is_loop};
    }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { this_thread = outer_; }

   private:
    ThreadState outer_;
  };

  Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  virtual ~Worker();

  static Worker& current() noexcept { return *this_thread.worker; }

  virtual Instant now() const noexcept;
  /// True of virtual time, which keeps work meant for any scheduler on its own clock.
  virtual bool replaces_all_schedulers() const noexcept { return false; }

  const std::shared_ptr<Mailbox>& mailbox() const noexcept { return mailbox_; }

  /// Frees an object after the current dispatch, when no call into it can be on the stack.
  void retire(Pooled* object) { retired_.push_back(object); }
  void retire(Ref<const Counted> object) { retired_refs_.push_back(std::move(object)); }
  bool has_retired_stages() const noexcept { return !retired_.empty(); }

  // The rest is for drivers, inside a Scope and outside any dispatch.

  /// Runs mail, due timers and jobs until the budget is spent, then end-of-turn jobs, and frees what was retired.
  void take_turn() noexcept;
  /// Whether another turn has work without waiting for a timer.
  bool has_ready_work() const noexcept;
  bool has_jobs() const noexcept { return !jobs_.empty() || !closing_jobs_.empty(); }
  Instant next_deadline() const noexcept { return timers_.next_deadline(); }
  /// Sleeps until a turn has work or `limit` passes.
  void wait(Instant limit = Instant::max()) const;
  /// Whether any subscription still lives here.
  bool is_in_use() const noexcept;
  /// Closes the mailbox if nothing lives here and no work is waiting.
  bool try_close() noexcept;
  /// The same, and then readies the worker for a new owner, whom no earlier holder of the mailbox can reach.
  bool try_recycle();
  /// Cancels every root, waits for the work that they had started on other threads, and closes the mailbox.
  void shut_down() noexcept;
  void free_retired() noexcept;

 private:
  friend class Job;
  friend class Root;
  friend class Timer;

  void read_mail() noexcept;
  void fire_timers() noexcept;
  void run_jobs() noexcept;
  void run_closing_jobs() noexcept;

  std::shared_ptr<Mailbox> mailbox_;
  TimerQueue timers_;
  List<Job> jobs_;
  List<Job> closing_jobs_;
  List<Root> roots_;
  std::vector<Pooled*> retired_;
  std::vector<Ref<const Counted>> retired_refs_;
};

}  // namespace sluice::detail
