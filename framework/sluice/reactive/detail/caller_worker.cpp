#include <sluice/reactive/detail/caller_worker.hpp>

#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/reactive/detail/worker_thread.hpp>

namespace sluice::detail {
namespace {

/// An idle worker for this thread's next caller. These have no destructors, since `block()` may be called from one.
constinit thread_local Worker* spare = nullptr;
constinit thread_local bool thread_is_ending = false;

struct SpareKeeper {
  ~SpareKeeper() {
    thread_is_ending = true;
    delete std::exchange(spare, nullptr);
  }
};

void keep_as_spare(std::unique_ptr<Worker> worker) {
  if (spare != nullptr || thread_is_ending) return;
  thread_local const SpareKeeper keeper;
  spare = worker.release();
}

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
    if (worker_->try_close()) {
      abandon();
      retire();
    } else if (worker_->has_ready_work()) {
      next_turn_.schedule();
    } else {
      alarm_.start_at(worker_->next_deadline());
    }
  }

  std::unique_ptr<Worker> worker_;
  std::shared_ptr<Guest*> self_;
  Job next_turn_{callback<&Guest::take_turn>(this)};
  Timer alarm_{callback<&Guest::take_turn>(this)};
};

void move_to_background(std::unique_ptr<Worker> worker) {
  static const WorkerThread background("sluice-background");
  // Never destroyed, so that it can refuse what arrives while the process exits.
  static const auto* const mailbox = new std::shared_ptr<Mailbox>(background.mailbox());
  Worker* guest = worker.release();
  if ((*mailbox)->post([guest] { new Guest(guest); })) return;
  worker.reset(guest);
  worker->shut_down();
}

}  // namespace

CallerWorker::CallerWorker()
    : worker_(spare != nullptr ? std::exchange(spare, nullptr) : new Worker), scope_(*worker_) {}

CallerWorker::~CallerWorker() {
  worker_->free_retired();
  if (worker_->try_recycle()) {
    keep_as_spare(std::move(worker_));
  } else {
    move_to_background(std::move(worker_));
  }
}

void run_on_a_worker(const Function<void()>& task) {
  if (this_thread.worker != nullptr) return task();
  const CallerWorker worker;
  task();
  // Once other threads take part the caller is let go, or a stream that they keep busy would never return to it.
  const Mailbox& mailbox = *worker->mailbox();
  while (worker->has_jobs() && !mailbox.is_held()) worker->take_turn();
}

}  // namespace sluice::detail
