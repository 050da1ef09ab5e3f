#include <sluice/reactive/operators/hop.hpp>

#include <sluice/reactive/detail/channel.hpp>
#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/reactive/detail/worker.hpp>

#include <atomic>

namespace sluice::detail {
namespace {

/// A Channel whose producer is a pipeline on another worker.
class Hop final : public Channel {
 public:
  Hop(Lease destination, Source source, Context context)
      : destination_(std::move(destination)), source_(std::move(source)), context_(std::move(context)) {}

 private:
  /// Keeps the subscriber's worker from ending until the far half's stages are gone.
  struct HomeHold {
    ~HomeHold() {
      hop->far_ = nullptr;
      hop->home()->release();
    }
    Ref<Hop> hop;
  };

  /// Sends an error once the far thread has left its `catch` and freed its stages. The C++ runtime counts an
  /// exception's owners where ThreadSanitizer cannot see, so one that two threads held would be reported as a race.
  struct PartingError final : Counted {
    PartingError(Ref<Hop> sender, Error failure) noexcept : hop(std::move(sender)), error(std::move(failure)) {}
    ~PartingError() override { hop->finish(std::move(error)); }
    Ref<Hop> hop;
    Error error;
  };

  /// The half that lives, and is freed, on the other worker.
  class FarHalf final : public Root, public Receiver {
   public:
    explicit FarHalf(Ref<Hop> hop) noexcept : hold_{std::move(hop)}, hop_(*hold_.hop) { hop_.far_ = this; }

    void begin() noexcept {
      Source source = std::move(hop_.source_);
      if (hop_.is_cancelled()) return stop();
      upstream_.subscribe(std::move(source), *this);
    }

    /// Acts on what the subscriber has asked for since the last call.
    void catch_up() noexcept {
      if (hop_.is_cancelled()) return stop();
      const Demand count = hop_.wanted_.exchange(0);
      if (count == 0) return;
      // Elsewhere the next element may take long, and those before it should not wait.
      if (count == 1 || !this_thread.is_loop) return upstream_.request(count);
      hop_.in_one_batch([&] { upstream_.request(count); });
    }

    void abandon() noexcept override {
      const ContextScope scope(hop_.context_);
      upstream_.cancel();
      if (!hop_.is_cancelled()) hop_.finish(RejectedError("the scheduler shut down before the stream ended"));
    }

    void on_subscribe(StagePtr upstream) noexcept override {
      upstream_.adopt(std::move(upstream));
      catch_up();
    }

    void on_next(Item item) noexcept override {
      if (!hop_.push(item)) stop();
    }

    void on_error(Error error) noexcept override { end(std::move(error)); }
    void on_complete() noexcept override { end(std::nullopt); }

   private:
    void stop() noexcept {
      upstream_.cancel();
      hop_.destination_.claim.reset();
      retire();
    }

    void end(std::optional<Error> error) noexcept {
      // The worker counts as free before the subscriber hears of the end, and perhaps asks for one again.
      stop();
      if (!error || hop_.home()->is_current()) return hop_.finish(std::move(error));
      Worker::current().retire(make_ref<PartingError>(hold_.hop, std::move(*error)));
    }

    HomeHold hold_;
    Hop& hop_;
    Upstream upstream_;
  };

  void start() noexcept override {
    home()->hold();
    if (send([](Ref<Hop> hop) { (new FarHalf(std::move(hop)))->begin(); })) return;
    home()->release();
    finish(RejectedError("the scheduler has shut down"));
  }

  void on_demand(Demand count) noexcept override {
    if (wanted_.fetch_add(count) == 0) nudge();
  }

  void on_cancel() noexcept override { nudge(); }

  void nudge() noexcept {
    send([](Ref<Hop> hop) {
      if (hop->far_ != nullptr) hop->far_->catch_up();
    });
  }

  bool send(void (*task)(Ref<Hop>)) noexcept {
    const ContextScope scope(context_);
    return destination_.mailbox->post([task, self = Ref<Hop>::share(this)] { task(self); });
  }

  Lease destination_;
  Source source_;
  const Context context_;
  std::atomic<Demand> wanted_ = 0;
  /// Touched only on the other worker.
  FarHalf* far_ = nullptr;
};

/// One `publish_on`'s scheduler. Each has its own address, so that a second `publish_on` with the same scheduler,
/// in an inner pipeline, is not taken for the one that placed its subscriber.
class Placement final : public WorkerPool {
 public:
  explicit Placement(Scheduler scheduler) noexcept : scheduler_(std::move(scheduler)) {}
  Lease lease() override { return scheduler_.pool()->lease(); }

 private:
  Scheduler scheduler_;
};

void hop(Lease destination, const Source& source, ContextHooks hooks, Receiver& down, Channel::Flow flow = {}) {
  make_ref<Hop>(std::move(destination), source, Context::current().with_hooks(std::move(hooks)))->subscribe(down, flow);
}

void hop_to_pool(WorkerPool& pool, const Source& source, ContextHooks hooks, Receiver& down, Channel::Flow flow = {}) {
  Lease lease;
  try {
    lease = Worker::current().replaces_all_schedulers() ? Lease{Worker::current().mailbox()} : pool.lease();
  } catch (...) {
    return subscribe_failed(down, Error::current());
  }
  hop(std::move(lease), source, std::move(hooks), down, flow);
}

/// The current hooks, for steps that are placed on `placement` and were subscribed from `origin`.
ContextHooks hooks_for(WorkerPool* placement, std::shared_ptr<Mailbox> origin) {
  ContextHooks hooks = Context::current().hooks();
  hooks.placement = placement;
  hooks.origin = std::move(origin);
  return hooks;
}

}  // namespace

Source subscribe_on(Site site, Source source, Scheduler scheduler) {
  if (scheduler.pool() == nullptr) return source;
  return make_source(site, [source = std::move(source), scheduler = std::move(scheduler)](Receiver& down) {
    hop_to_pool(*scheduler.pool(), source, hooks_for(nullptr, nullptr), down);
  });
}

Source publish_on(Site site, Source source, Scheduler scheduler, Demand prefetch) {
  if (prefetch <= 0) throw std::invalid_argument(describe(site) + ": prefetch must be at least 1");
  if (scheduler.pool() == nullptr) return source;
  const auto placement = std::make_shared<Placement>(std::move(scheduler));
  // This runs on `scheduler`, where the subscriber has placed it, and reaches back for the steps before it.
  auto reach_back = [source = std::move(source), placement, prefetch](Receiver& down) {
    std::shared_ptr<Mailbox> origin = Context::current().hooks().origin;
    if (!origin) origin = Worker::current().mailbox();
    const Channel::Flow flow{.window = prefetch, .prefetch = true};
    if (WorkerPool* earlier = source->placement()) {
      hop_to_pool(*earlier, source, hooks_for(earlier, std::move(origin)), down, flow);
    } else {
      hop({std::move(origin)}, source, hooks_for(nullptr, nullptr), down, flow);
    }
  };
  return make_source(site, std::move(reach_back), placement.get());
}

void subscribe_at(const std::shared_ptr<Mailbox>& mailbox, const Source& source, Receiver& down) noexcept {
  if (mailbox->is_current()) return source->subscribe(down);
  hop({mailbox}, source, hooks_for(nullptr, nullptr), down);
}

void subscribe_where_placed(const Source& source, Receiver& down) noexcept {
  WorkerPool* placement = source->placement();
  if (Context::current().hooks().placement == placement) return source->subscribe(down);
  hop_to_pool(*placement, source, hooks_for(placement, Worker::current().mailbox()), down);
}

}  // namespace sluice::detail
