#pragma once

#include <sluice/reactive/detail/worker.hpp>

#include <memory>
#include <string>
#include <thread>

namespace sluice::detail {

/// Shows `name`, cut to the system's limit, for the calling thread in debuggers and `top`.
void name_this_thread(const std::string& name);

/// A pipeline may hold the last handle to its scheduler, and be freed on a worker. Waiting there could be waiting for
/// itself, or stall a loop, so the thread is then left to finish by itself.
void join_unless_on_a_worker(std::thread& thread);

/// A worker on a thread of its own, which refuses `block()`. Destroying it shuts the worker down and joins the thread.
class WorkerThread {
 public:
  explicit WorkerThread(std::string name);
  WorkerThread(const WorkerThread&) = delete;
  WorkerThread& operator=(const WorkerThread&) = delete;
  ~WorkerThread();

  const std::shared_ptr<Mailbox>& mailbox() const noexcept { return state_->worker.mailbox(); }

 private:
  struct State {
    Worker worker;
    bool stopping = false;
  };

  std::shared_ptr<State> state_ = std::make_shared<State>();
  std::thread thread_;
};

}  // namespace sluice::detail
