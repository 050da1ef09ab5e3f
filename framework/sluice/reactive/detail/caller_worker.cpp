#include <sluice/reactive/detail/caller_worker.hpp>

#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/reactive/detail/worker_thread.hpp>

namespace sluice::detail {
namespace {

/// Closes the mailbox of a worker that nothing runs on, so that late mail is refused.
struct SpareWorker {
  ~SpareWorker() {
    if (!worker) return;
    const Worker::Scope scope(*worker);
    worker->shut_down();
  }
  std::unique_ptr<Worker> worker;
};

thread_local SpareWorker spare;

/// Takes a worker's turns on the background thread, until nothing lives on it.
class Guest final : public Root {
 public:
  explicit Guest(Worker* worker) : worker_(worker), self_(std::make_shared<Guest*>(this)) {
    worker_->mailbox()->set_waker([host = Worker::current().mailbox(), self = self_] {
      host->post([self] {
        if (*self != nullptr) (*self)->take_turn();
      });
    });
    next_turn_.schedule();
  }

  void abandon() noexcept override {
    *self_ = nullptr;
    next_turn_.stop();
    alarm_.stop();
    worker_->mailbox()->set_waker({});
    const Worker::Scope scope(*worker_);
    worker_->shut_down();
  }

 private:
  void take_turn() noexcept {
    {
      const Worker::Scope scope(*worker_);
      worker_->take_turn();
    }
    if (worker_->has_ready_work()) {
      next_turn_.schedule();
    } else if (worker_->is_in_use()) {
      alarm_.start_at(worker_->next_deadline());
    } else {
      abandon();
      retire();
    }
  }

  std::unique_ptr<Worker> worker_;
  std::shared_ptr<Guest*> self_;
  Job next_turn_{callback<&Guest::take_turn>(this)};
  Timer alarm_{callback<&Guest::take_turn>(this)};
};

void move_to_background(std::unique_ptr<Worker> worker) {
  static const WorkerThread background("sluice-background", WorkerThread::Blocking::refused);
  background.mailbox()->post([guest = worker.release()] { new Guest(guest); });
}

}  // namespace

CallerWorker::CallerWorker()
    : worker_(spare.worker ? std::move(spare.worker) : std::make_unique<Worker>()), scope_(*worker_) {}

CallerWorker::~CallerWorker() {
  worker_->free_retired();
  if (worker_->is_in_use() || spare.worker) {
    move_to_background(std::move(worker_));
  } else {
    spare.worker = std::move(worker_);
  }
}

void run_on_a_worker(const Function<void()>& task) {
  if (this_thread.worker != nullptr) return task();
  const CallerWorker worker;
  task();
  while (worker->has_ready_work()) worker->take_turn();
}

}  // namespace sluice::detail
