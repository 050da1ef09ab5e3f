#include <sluice/reactive/detail/channel.hpp>

#include <sluice/reactive/detail/draining.hpp>
#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/reactive/detail/worker.hpp>

#include <algorithm>

namespace sluice::detail {

/// The subscriber's half of a Channel.
class Channel::Outlet final : public Draining<Stage> {
 public:
  Outlet(Receiver& down, Channel& channel, Flow flow) noexcept
      : Draining(down), channel_(Ref<Channel>::share(&channel)), flow_(flow) {
    channel.outlet_ = this;
  }

  ~Outlet() override { channel_->outlet_ = nullptr; }

  void begin() noexcept {
    run_exclusively([this] {
      open();
      if (!done()) channel_->start();
      drain();
    });
  }

  void request(Demand count) noexcept override {
    if (channel_->has_crossed_threads_ && !flow_.prefetch) ++requests_across_threads;
    Draining::request(count);
  }

  void wake() noexcept {
    const ContextScope scope(context_);
    drain();
  }

 private:
  void pump() noexcept override {
    do {
      while (!batch_.empty() && may_produce()) {
        use_one(in_flight_);
        emit(batch_.pop().item());
        top_up();
      }
      top_up();
    } while (!done() && batch_.empty() && collect());
  }

  /// Takes the next batch, or signals the end. Returns whether there is a batch.
  bool collect() noexcept {
    std::unique_lock lock(channel_->mutex_);
    // Another thread's signals wait for their letter, so a fast producer cannot hold a caller inside `subscribe`.
    if (channel_->notified_) return false;
    batch_.swap(channel_->items_);
    if (!batch_.empty() || !channel_->finished_) return !batch_.empty();
    std::optional<Error> error = std::exchange(channel_->error_, std::nullopt);
    const bool overflowed = channel_->overflowed_;
    lock.unlock();
    if (overflowed) channel_->on_cancel();
    if (error) {
      fail(std::move(*error));
    } else {
      complete();
    }
    return false;
  }

  /// Asks for more in large steps, or for all that the subscriber wants if that is less than a window.
  void top_up() noexcept {
    const Demand target = flow_.prefetch ? flow_.window : std::min(flow_.window, demand_);
    const Demand count = target == unbounded && in_flight_ != unbounded ? unbounded : target - in_flight_;
    if (done() || count <= 0 || (target == flow_.window && count < refill_point(flow_.window))) return;
    in_flight_ = target;
    {
      const std::lock_guard lock(channel_->mutex_);
      if (channel_->finished_) return;
      channel_->allowed_ = add_demand(channel_->allowed_, count);
    }
    channel_->on_demand(count);
  }

  void on_cancel() noexcept override {
    ItemQueue unsent;
    bool producing = false;
    {
      const std::lock_guard lock(channel_->mutex_);
      channel_->cancelled_ = true;
      producing = !channel_->finished_ || channel_->overflowed_;
      unsent.swap(channel_->items_);
    }
    if (producing) channel_->on_cancel();
    batch_.discard();
    unsent.discard();
  }

  const Ref<Channel> channel_;
  const Context context_ = Context::current();
  const Flow flow_;
  ItemQueue batch_;
  /// Requested from the producer and not yet emitted.
  Demand in_flight_ = 0;
};

constinit thread_local unsigned Channel::requests_across_threads = 0;

Channel::Channel() : home_(Worker::current().mailbox()) {}

void Channel::subscribe(Receiver& down, Flow flow) noexcept { (new Outlet(down, *this, flow))->begin(); }

bool Channel::push(Item item) noexcept {
  std::unique_lock lock(mutex_);
  const bool open = !cancelled_ && !finished_;
  if (open && allowed_ > 0) {
    use_one(allowed_);
    items_.push(item);
    notify(std::move(lock));
    return true;
  }
  if (open) {
    finished_ = overflowed_ = true;
    error_ = OverflowError("a Publisher emitted more elements than were requested");
    notify(std::move(lock));
  } else {
    lock.unlock();
  }
  discard(item);
  return false;
}

void Channel::finish(std::optional<Error> error) noexcept {
  std::unique_lock lock(mutex_);
  if (cancelled_ || finished_) {
    lock.unlock();
    if (error) drop_error(*error);
    return;
  }
  finished_ = true;
  error_ = std::move(error);
  notify(std::move(lock));
}

bool Channel::is_cancelled() const noexcept {
  const std::lock_guard lock(mutex_);
  return cancelled_;
}

void Channel::notify(std::unique_lock<std::mutex> lock) noexcept {
  if (home_->is_current()) {
    lock.unlock();
    return wake_outlet();
  }
  if (std::exchange(notified_, true)) return;
  lock.unlock();
  send_letter();
}

bool Channel::take_on_letter() noexcept {
  const std::lock_guard lock(mutex_);
  return !home_->is_current() && !std::exchange(notified_, true);
}

void Channel::send_letter() noexcept {
  home_->post([self = Ref<Channel>::share(this)] {
    {
      const std::lock_guard relock(self->mutex_);
      self->notified_ = false;
    }
    self->has_crossed_threads_ = true;
    self->wake_outlet();
  });
}

void Channel::wake_outlet() noexcept {
  if (outlet_ != nullptr) outlet_->wake();
}

}  // namespace sluice::detail
