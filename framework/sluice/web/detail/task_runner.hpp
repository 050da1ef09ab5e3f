#pragma once

#include <sluice/reactive/detail/worker.hpp>
#include <sluice/web/application.hpp>

#include <mutex>
#include <thread>

namespace sluice::detail {

/// The thread of one periodic task.
class TaskRunner {
 public:
  /// `grace` is how long a run may go on after `shut_down`, before it is cancelled.
  TaskRunner(PeriodicTask task, Duration grace);
  ~TaskRunner();

  static bool is_on_a_task_thread() noexcept;

  /// Starts no further run. From any thread.
  void shut_down();
  /// Waits for the thread to end. From any other thread.
  void join();

 private:
  class Run;

  void work() noexcept;
  void on_timer() noexcept;
  void on_run_ended() noexcept;

  const PeriodicTask task_;
  const Duration grace_;
  Worker worker_;
  /// For the next run or, once stopping, the end of the grace.
  Timer timer_{callback<&TaskRunner::on_timer>(this)};
  Instant due_;
  bool running_ = false;
  bool stopping_ = false;
  std::mutex joining_;
  std::thread thread_{[this] { work(); }};
};

}  // namespace sluice::detail
