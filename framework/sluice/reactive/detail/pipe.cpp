#include <sluice/reactive/detail/pipe.hpp>

#include <sluice/reactive/detail/budget_loan.hpp>
#include <sluice/reactive/detail/draining.hpp>
#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/reactive/detail/worker.hpp>

#include <algorithm>

namespace sluice::detail {

/// The subscriber's half of a Pipe.
class Pipe::Outlet final : public Draining<Stage> {
 public:
  Outlet(Receiver& down, Pipe& pipe) noexcept : Draining(down), pipe_(Ref<Pipe>::share(&pipe)) { pipe.outlet_ = this; }

  ~Outlet() override { pipe_->outlet_ = nullptr; }

  void begin() noexcept {
    run_exclusively([this] {
      open();
      pipe_->on_attach();
      drain();
    });
  }

  void request(Demand count) noexcept override {
    {
      const std::lock_guard lock(pipe_->mutex_);
      const Demand met = std::min(count, pipe_->surplus_);
      pipe_->surplus_ -= met;
      pipe_->demand_ = count == unbounded ? unbounded : add_demand(pipe_->demand_, count - met);
    }
    demand_ = add_demand(demand_, count);
    const Demand outer_answers = std::exchange(answers_due_, std::min<Demand>(count, Worker::turn_budget));
    pipe_->on_request(count);
    answers_due_ = outer_answers;
    drain();
  }

  void wake(int least_budget) noexcept {
    const ContextScope scope(context_);
    const BudgetLoan loan(least_budget);
    drain();
  }

  /// Elements that answer a request get no loan: holding them back is what makes their producer yield.
  void wake_for_local_producer() noexcept {
    if (answers_due_ == 0) return wake(Worker::turn_budget);
    --answers_due_;
    wake(0);
  }

  void discard_waiting() noexcept {
    ItemQueue unsent;
    {
      const std::lock_guard lock(pipe_->mutex_);
      unsent.swap(pipe_->items_);
      if (pipe_->latest_) unsent.push(pipe_->latest_.take().item());
    }
    batch_.discard();
    unsent.discard();
  }

 private:
  void pump() noexcept override {
    do {
      Demand taken = 0;
      for (; !batch_.empty() && may_produce(); ++taken) {
        emit(batch_.pop().item());
      }
      if (taken > 0 && !done()) pipe_->on_taken(taken);
    } while (!done() && batch_.empty() && collect());
  }

  /// Takes the next batch, or signals the end. Returns whether there is a batch.
  bool collect() noexcept {
    std::unique_lock lock(pipe_->mutex_);
    // A letter is on its way. Waiting for it keeps a fast producer from holding a caller inside `subscribe`.
    if (pipe_->notified_) return false;
    batch_.swap(pipe_->items_);
    pipe_->promote_latest();
    if (batch_.empty()) batch_.swap(pipe_->items_);
    if (!batch_.empty() || pipe_->latest_ || !pipe_->finished_) return !batch_.empty();
    pipe_->reader_ = Reader::served;
    std::optional<Error> error = std::exchange(pipe_->error_, std::nullopt);
    lock.unlock();
    if (error) {
      fail(std::move(*error));
    } else {
      complete();
    }
    pipe_->on_close(false);
    return false;
  }

  void on_cancel() noexcept override {
    {
      const std::lock_guard lock(pipe_->mutex_);
      pipe_->reader_ = Reader::cancelled;
    }
    discard_waiting();
    pipe_->on_close(true);
  }

  const Ref<Pipe> pipe_;
  const Context context_ = Context::current();
  ItemQueue batch_;
  Demand answers_due_ = 0;
};

void Pipe::subscribe(Receiver& down, const Site& site) noexcept {
  std::unique_lock lock(mutex_);
  if (reader_ != Reader::awaited) {
    lock.unlock();
    return subscribe_failed(
        down, IllegalStateError(describe(site) + " allows only one subscriber; for several, put share() after it"));
  }
  reader_ = Reader::subscribed;
  home_ = Worker::current().mailbox();
  lock.unlock();
  (new Outlet(down, *this))->begin();
}

EmitResult Pipe::push(Item item, bool last) noexcept {
  std::unique_lock lock(mutex_);
  if (finished_) return EmitResult::fail_terminated;
  if (reader_ == Reader::cancelled) return EmitResult::fail_cancelled;
  if (reader_ == Reader::abandoned) return EmitResult::fail_zero_subscriber;
  promote_latest();
  if (has_room()) {
    enqueue(item);
    finished_ = last;
    notify(std::move(lock));
    return EmitResult::ok;
  }
  switch (overflow_.when_full) {
    case OverflowStrategy::WhenFull::keep_latest: {
      HeldItem replaced = latest_.take();
      latest_.hold(item);
      lock.unlock();
      replaced.discard();
      return EmitResult::ok;
    }
    case OverflowStrategy::WhenFull::fail:
      finished_ = true;
      error_ = OverflowError("values were emitted faster than the subscriber took them, and the buffer of " +
                             std::to_string(overflow_.capacity) + " is full; choose another OverflowStrategy");
      notify(std::move(lock));
      return EmitResult::fail_overflow;
    case OverflowStrategy::WhenFull::refuse: break;
  }
  return reader_ == Reader::awaited ? EmitResult::fail_zero_subscriber : EmitResult::fail_overflow;
}

EmitResult Pipe::finish(std::optional<Error> error) noexcept {
  std::unique_lock lock(mutex_);
  if (finished_) return EmitResult::fail_terminated;
  if (reader_ == Reader::cancelled) return EmitResult::fail_cancelled;
  finished_ = true;
  error_ = std::move(error);
  notify(std::move(lock));
  return EmitResult::ok;
}

bool Pipe::abandon() noexcept {
  ItemQueue unsent;
  {
    const std::lock_guard lock(mutex_);
    if (reader_ != Reader::awaited) return false;
    reader_ = Reader::abandoned;
    unsent.swap(items_);
  }
  unsent.discard();
  return true;
}

Demand Pipe::demand() const noexcept {
  const std::lock_guard lock(mutex_);
  return demand_;
}

bool Pipe::has_surplus() const noexcept {
  const std::lock_guard lock(mutex_);
  return surplus_ > 0;
}

bool Pipe::is_open() const noexcept {
  const std::lock_guard lock(mutex_);
  return !finished_ && reader_ != Reader::cancelled;
}

bool Pipe::is_subscribed() const noexcept {
  const std::lock_guard lock(mutex_);
  return reader_ == Reader::subscribed;
}

bool Pipe::is_cancelled() const noexcept {
  const std::lock_guard lock(mutex_);
  return reader_ == Reader::cancelled;
}

void Pipe::discard_waiting() noexcept {
  if (outlet_ != nullptr) outlet_->discard_waiting();
}

bool Pipe::has_room() const noexcept {
  // Requested elements take memory too, while the subscriber's worker is behind.
  const bool worker_keeps_up = std::cmp_less(items_.size(), std::max(overflow_.capacity, default_backlog));
  return worker_keeps_up && (demand_ > 0 || surplus_ < overflow_.capacity);
}

void Pipe::enqueue(Item item) noexcept {
  items_.push(item);
  if (demand_ > 0) {
    use_one(demand_);
  } else {
    ++surplus_;
  }
}

void Pipe::promote_latest() noexcept {
  if (latest_ && has_room()) enqueue(latest_.take().item());
}

void Pipe::notify(std::unique_lock<std::mutex> lock) noexcept {
  if (!home_) return;
  if (home_->is_current()) {
    lock.unlock();
    if (outlet_ != nullptr) outlet_->wake_for_local_producer();
    return;
  }
  if (std::exchange(notified_, true)) return;
  lock.unlock();
  home_->post([self = Ref<Pipe>::share(this)] {
    {
      const std::lock_guard relock(self->mutex_);
      self->notified_ = false;
    }
    if (self->outlet_ != nullptr) self->outlet_->wake(1);
  });
}

}  // namespace sluice::detail
