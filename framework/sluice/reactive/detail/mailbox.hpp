#pragma once

#include <sluice/reactive/context.hpp>
#include <sluice/reactive/detail/function.hpp>
#include <sluice/reactive/duration.hpp>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <vector>

namespace sluice::detail {

/// The one way into a worker from another thread. It may outlive its worker, and then refuses mail.
class Mailbox {
 public:
  struct Letter {
    Function<void()> task;
    Context context;
  };

  /// Queues a task to run under the current Context. Returns false if the worker has shut down.
  bool post(Function<void()> task);

  /// Whether the calling code is running on this mailbox's worker.
  bool is_current() const noexcept;

  /// Counts work on another thread that was started from this worker, which does not end before it.
  void hold();
  void release();
  bool is_held() const noexcept { return holds_.load(std::memory_order_acquire) > 0; }

  // The rest is for the worker's own thread.

  bool has_mail() const noexcept { return has_mail_.load(std::memory_order_acquire); }
  std::vector<Letter> take_all();
  /// Sleeps until there is mail, the last hold is released, or the deadline passes.
  void wait_until(Instant deadline);
  /// For a worker that does not sleep in `wait_until`. The waker is called under the mailbox's lock.
  void set_waker(Function<void()> waker);
  /// Refuses later mail, unless some is waiting or a hold remains.
  bool try_close();

 private:
  void wake();

  std::mutex mutex_;
  std::condition_variable woken_;
  std::vector<Letter> letters_;
  Function<void()> waker_;
  std::atomic<bool> has_mail_ = false;
  std::atomic<int> holds_ = 0;
  bool closed_ = false;
};

}  // namespace sluice::detail
