#pragma once

#include <sluice/reactive/detail/worker.hpp>

#include <memory>

namespace sluice::detail {

/// Lends the calling thread to a worker, for `block()` and for `subscribe()` outside any scheduler.
/// Whatever still runs on the worker when this ends carries on in the background.
class CallerWorker {
 public:
  CallerWorker();
  CallerWorker(const CallerWorker&) = delete;
  CallerWorker& operator=(const CallerWorker&) = delete;
  ~CallerWorker();

  Worker* operator->() const noexcept { return worker_.get(); }

 private:
  std::unique_ptr<Worker> worker_;
  Worker::Scope scope_;
};

/// Runs `task` on the current worker. Outside one, runs it and the work that needs no timer or other thread on the
/// calling thread, and leaves the rest to the background.
void run_on_a_worker(const Function<void()>& task);

}  // namespace sluice::detail
