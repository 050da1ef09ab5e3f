#include <sluice/web/detail/task_runner.hpp>

#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/reactive/detail/worker_thread.hpp>
#include <sluice/reactive/logging.hpp>

namespace sluice::detail {
namespace {

thread_local bool on_task_thread = false;

std::string task_name(const PeriodicTask& task) { return describe(Site{"a periodic task", task.where}); }

}  // namespace

class TaskRunner::Run final : public Consumer {
 public:
  explicit Run(TaskRunner& runner) : runner_(runner) {}

  void on_subscribe(std::shared_ptr<Subscription> subscription) override { subscription->request(unbounded); }
  void on_next(Item /*item*/) override {}
  void on_complete() override { runner_.on_run_ended(); }

  void on_error(Error error) override {
    runner_.on_run_ended();
    logging::error(task_name(runner_.task_) + " failed: " + error.what());
  }

 private:
  TaskRunner& runner_;
};

TaskRunner::TaskRunner(PeriodicTask task, Duration grace) : task_(std::move(task)), grace_(grace) {}

TaskRunner::~TaskRunner() {
  shut_down();
  join();
}

bool TaskRunner::is_on_a_task_thread() noexcept { return on_task_thread; }

void TaskRunner::shut_down() {
  worker_.mailbox()->post([this, deadline = after(std::chrono::steady_clock::now(), grace_)] {
    if (!std::exchange(stopping_, true) && running_) timer_.start_at(deadline);
  });
}

void TaskRunner::join() {
  const std::lock_guard lock(joining_);
  if (thread_.joinable()) thread_.join();
}

void TaskRunner::work() noexcept {
  name_this_thread("sluice-task");
  on_task_thread = true;
  const Worker::Scope scope(worker_);
  due_ = after(now(), std::max(task_.first, Duration::zero()));
  timer_.start_at(due_);
  while (running_ || !stopping_) {
    worker_.wait();
    worker_.take_turn();
  }
  timer_.stop();
  worker_.shut_down();
}

void TaskRunner::on_timer() noexcept {
  if (!stopping_) {
    running_ = true;
    subscribe(task_.run, std::make_unique<Run>(*this));
  } else if (std::exchange(running_, false)) {
    logging::warning(task_name(task_) + " was cancelled, since it had not ended within limits.shutdown_timeout");
  }
}

void TaskRunner::on_run_ended() noexcept {
  running_ = false;
  if (stopping_) return;
  const Instant time = now();
  due_ = after(time, task_.period - (time - due_) % task_.period);
  timer_.start_at(due_);
}

}  // namespace sluice::detail
