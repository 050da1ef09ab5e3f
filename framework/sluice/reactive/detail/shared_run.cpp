#include <sluice/reactive/detail/shared_run.hpp>

#include <sluice/reactive/detail/caller_worker.hpp>
#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/reactive/operators/subscribe.hpp>

namespace sluice::detail {

/// Subscribes to the source for the run. Its own subscriber gets no elements: it is there to own this stage for the
/// worker, and to give `connect` a Disposable.
class SharedRun::Feed final : public Operator {
 public:
  Feed(Receiver& down, SharedRun& run, Context context) noexcept
      : Operator(down), run_(Ref<SharedRun>::share(&run)), context_(std::move(context)) {
    run.feed_ = this;
  }

  ~Feed() override { run_->feed_ = nullptr; }

  const Context& context() const noexcept { return context_; }

  void begin(Source source) noexcept {
    const ContextScope scope(context_);
    upstream_.subscribe(std::move(source), *this);
  }

  void top_up() noexcept {
    run_->top_up_posted_ = false;
    const Demand window = run_->sharing_.window;
    const Demand step = run_->rules().pace == Pace::own ? refill_point(window) : 1;
    const Demand target = add_demand(window, run_->progress() / step * step);
    if (target > requested_ && upstream_.active()) upstream_.request(target - std::exchange(requested_, target));
  }

  void check_for_holders() noexcept {
    std::unique_lock lock(run_->state_mutex_);
    if (run_->holders_ > 0 || run_->ended_) return grace_.stop();
    if (!run_->disconnected_ && now() < run_->idle_deadline_) return grace_.start_at(run_->idle_deadline_);
    run_->disconnected_ = true;
    lock.unlock();
    on_cancel();
    complete();
  }

  void on_subscribe(StagePtr upstream) noexcept override {
    upstream_.adopt(std::move(upstream));
    if (done()) return upstream_.cancel();
    top_up();
  }

  void on_next(Item item) noexcept override {
    if (run_->rules().single) run_->record_end(&item, nullptr);
    if (run_->push(item) != EmitResult::ok) discard(item);
  }

  void on_error(Error error) noexcept override {
    if (!run_->sharing_.ttl && run_->subscriber_count() == 0) drop_error(error);
    end(std::move(error));
  }

  void on_complete() noexcept override { end(std::nullopt); }
  void request(Demand /*count*/) noexcept override {}

 private:
  void end(std::optional<Error> error) noexcept {
    grace_.stop();
    run_->record_end(nullptr, error ? &*error : nullptr);
    run_->finish(std::move(error));
    complete();
  }

  void on_cancel() noexcept override {
    grace_.stop();
    {
      const std::lock_guard lock(run_->state_mutex_);
      run_->disconnected_ = !run_->ended_;
    }
    const ContextScope scope(context_);
    upstream_.cancel();
    // In the next turn, so that at shutdown this worker's subscribers have been cancelled, and only others hear.
    run_->feed_home_->post([run = run_] {
      run->finish(DisconnectedError(describe(run->sharing_.site) + " was disconnected from its source"));
    });
  }

  const Ref<SharedRun> run_;
  const Context context_;
  Demand requested_ = 0;
  Timer grace_{callback<&Feed::check_for_holders>(this)};
};

SharedRun::Standing SharedRun::standing() const noexcept {
  const std::lock_guard lock(state_mutex_);
  return standing_under_lock();
}

SharedRun::Standing SharedRun::standing_under_lock() const noexcept {
  if (!ended_)
    return disconnected_ || (connected_ && handle_.is_disposed()) ? Standing::disconnected : Standing::usable;
  if (!sharing_.ttl) return is_exhausted() ? Standing::ended : Standing::usable;
  return expiry_ != Instant::max() && now() >= expiry_ ? Standing::expired : Standing::usable;
}

SharedRun::Standing SharedRun::admit(BroadcastListener& listener, Demand* holders) {
  const std::lock_guard lock(state_mutex_);
  const Standing standing = standing_under_lock();
  if (standing != Standing::usable) return standing;
  attach(listener);
  if (holders != nullptr) *holders = ++holders_;
  return standing;
}

void SharedRun::release_holder(Duration grace) noexcept {
  {
    const std::lock_guard lock(state_mutex_);
    if (--holders_ > 0 || !connected_ || ended_) return;
    idle_deadline_ = after(now(), grace);
    if (grace == Duration::zero()) disconnected_ = true;
  }
  tell_feed(&Feed::check_for_holders);
}

Disposable SharedRun::connect(const Source& source) {
  std::unique_lock lock(state_mutex_);
  if (connected_) return handle_;
  const Context context = Context::current().with_hooks({.on_discard = Context::current().hooks().on_discard});
  discard_under(context);
  feed_home_ = Worker::current().mailbox();
  // No user code runs until `begin`, so the handle is there for whoever asks, even from inside the source.
  const auto open_feed = [this, &context](Receiver& down) { (new Feed(down, *this, context))->open(); };
  using Owner = CallbackConsumer<NoValue, IgnoreSignal, LogError, IgnoreSignal>;
  handle_ = subscribe(make_source(sharing_.site, open_feed),
                      std::make_unique<Owner>(IgnoreSignal{}, LogError{}, IgnoreSignal{}));
  connected_ = true;
  Disposable handle = handle_;
  lock.unlock();
  feed_->begin(source);
  return handle;
}

void SharedRun::on_progress() noexcept {
  if (connected_ && sharing_.window != unbounded && !top_up_posted_.exchange(true)) tell_feed(&Feed::top_up);
}

void SharedRun::tell_feed(void (Feed::*task)() noexcept) noexcept {
  if (!feed_home_->is_current()) {
    feed_home_->post([self = Ref<SharedRun>::share(this), task] { self->tell_feed(task); });
  } else if (feed_ != nullptr && !feed_->done()) {
    const ContextScope scope(feed_->context());
    (feed_->*task)();
  }
}

void SharedRun::record_end(const Item* value, const Error* error) noexcept {
  // Only the feed writes `ended_`, so it may read it without the lock.
  if (ended_) return;
  Duration ttl = Duration::zero();
  if (sharing_.ttl) call_or_drop_error([&] { ttl = sharing_.ttl(value, error); });
  const std::lock_guard lock(state_mutex_);
  if (disconnected_) return;
  ended_ = true;
  expiry_ = ttl == forever ? Instant::max() : after(now(), ttl);
}

}  // namespace sluice::detail
