#include <sluice/reactive/operators/from_blocking.hpp>

#include <sluice/reactive/detail/channel.hpp>
#include <sluice/reactive/detail/mailbox.hpp>

#include <condition_variable>

namespace sluice::detail {
namespace {

/// A Channel whose producer sleeps while there is no demand.
class BlockingChannel final : public Channel {
 public:
  BlockingChannel(Site site, BlockingProducer produce, Scheduler scheduler) noexcept
      : site_(site), produce_(std::move(produce)), scheduler_(std::move(scheduler)) {}

 private:
  void start() noexcept override {
    try {
      lease_ = scheduler_.pool()->lease();
    } catch (...) {
      return finish(Error::current());
    }
    home()->hold();
    const ContextScope scope(context_);
    if (lease_.mailbox->post([self = Ref<BlockingChannel>::share(this)] { self->run(); })) return;
    end(RejectedError("the scheduler has shut down"));
  }

  void run() noexcept {
    if (this_thread.must_not_block) {
      return end(IllegalStateError(describe(site_) + " would stall a thread that other work shares; " +
                                   "give it bounded_elastic() or another scheduler that may block"));
    }
    std::optional<Error> error;
    try {
      auto emit = [self = Ref<BlockingChannel>::share(this)](Item item) { return self->emit(item); };
      if (!stop_.stop_requested()) produce_(std::move(emit), stop_.get_token());
    } catch (...) {
      error = Error::current();
    }
    end(std::move(error));
  }

  void end(std::optional<Error> error) noexcept {
    lease_.claim.reset();
    produce_ = {};
    finish(std::move(error));
    refuse_more();
    home()->release();
  }

  bool emit(Item item) {
    const ContextScope scope(context_);
    std::unique_lock lock(credit_mutex_);
    changed_.wait(lock, [this] { return credit_ > 0 || over_; });
    if (!over_) --credit_;
    lock.unlock();
    return push(item);
  }

  void on_demand(Demand count) noexcept override {
    const std::lock_guard lock(credit_mutex_);
    credit_ += count;
    changed_.notify_all();
  }

  void on_cancel() noexcept override {
    stop_.request_stop();
    refuse_more();
  }

  void refuse_more() noexcept {
    const std::lock_guard lock(credit_mutex_);
    over_ = true;
    changed_.notify_all();
  }

  const Site site_;
  BlockingProducer produce_;
  const Scheduler scheduler_;
  const Context context_ = Context::current().with_hooks({.on_discard = Context::current().hooks().on_discard});
  Lease lease_;
  std::stop_source stop_;

  std::mutex credit_mutex_;
  std::condition_variable changed_;
  Demand credit_ = 0;
  bool over_ = false;
};

}  // namespace

Source from_blocking(Site site, BlockingProducer produce, Scheduler scheduler) {
  if (scheduler.pool() == nullptr) {
    throw std::invalid_argument(describe(site) + " needs a thread to block, so it cannot run on immediate()");
  }
  return make_source(site, [site, produce = std::move(produce), scheduler = std::move(scheduler)](Receiver& down) {
    make_ref<BlockingChannel>(site, produce, scheduler)->subscribe(down, {});
  });
}

}  // namespace sluice::detail
