#include <sluice/reactive/operators/subscribe.hpp>

#include <sluice/reactive/detail/caller_worker.hpp>
#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/reactive/detail/stage.hpp>

#include <atomic>

namespace sluice {
namespace detail {

class ConsumerRoot;

/// What users hold of a subscription. It does not own it, and reaches it through its worker's mailbox.
class RootHandle final : public Subscription, public std::enable_shared_from_this<RootHandle> {
 public:
  void request(Demand count) override;
  void cancel() override;

  std::shared_ptr<Mailbox> home = Worker::current().mailbox();
  /// Touched only on the home worker.
  ConsumerRoot* root = nullptr;
  std::atomic<bool> over = false;

 private:
  template <class F>
  void with_root(F action) {
    const ContextScope no_context;
    if (!home->is_current()) {
      home->post([self = shared_from_this(), action] { self->with_root(action); });
    } else if (root != nullptr) {
      action(*root);
    }
  }
};

class ConsumerRoot final : public Receiver, public Root {
 public:
  ConsumerRoot(std::shared_ptr<RootHandle> handle, std::unique_ptr<Consumer> consumer) noexcept
      : handle_(std::move(handle)), consumer_(std::move(consumer)) {
    handle_->root = this;
  }

  void begin(Source source) noexcept { upstream_.subscribe(std::move(source), *this); }

  void request(Demand count) noexcept {
    if (count > 0) return upstream_.request(count);
    give_up(std::invalid_argument("request(" + std::to_string(count) + "): the count must be at least 1"));
  }

  void stop() noexcept {
    abandon();
    retire();
  }

  void abandon() noexcept override {
    handle_->over = true;
    handle_->root = nullptr;
    upstream_.cancel();
  }

  void on_subscribe(StagePtr upstream) noexcept override {
    upstream_.adopt(std::move(upstream));
    try {
      consumer_->on_subscribe(handle_);
    } catch (...) {
      give_up_for_exception();
    }
  }

  void on_next(Item item) noexcept override {
    if (handle_->over.load(std::memory_order_relaxed)) return refuse(item);
    in_on_next_ = true;
    try {
      consumer_->on_next(item);
    } catch (...) {
      give_up_for_exception();
    }
    in_on_next_ = false;
    if (postponed_) signal_postponed();
  }

  void on_error(Error error) noexcept override {
    if (!end()) return drop_error(error);
    call_or_drop_error([&] { consumer_->on_error(std::move(error)); });
  }

  void on_complete() noexcept override {
    if (end()) call_or_drop_error([&] { consumer_->on_complete(); });
  }

 private:
  // These three are out of line so that `on_next` needs almost no frame.

  [[gnu::cold, gnu::noinline]] void refuse(Item item) noexcept {
    discard(item);
    stop();
  }

  [[gnu::cold, gnu::noinline]] void give_up_for_exception() noexcept { give_up(Error::current()); }

  [[gnu::cold, gnu::noinline]] void signal_postponed() noexcept { on_error(*std::exchange(postponed_, std::nullopt)); }

  /// Returns whether the consumer is still to be told.
  bool end() noexcept {
    const bool was_over = handle_->over.exchange(true);
    stop();
    return !was_over;
  }

  void give_up(Error error) noexcept {
    upstream_.cancel();
    if (!in_on_next_) return on_error(std::move(error));
    if (!postponed_) postponed_ = std::move(error);
  }

  const std::shared_ptr<RootHandle> handle_;
  const std::unique_ptr<Consumer> consumer_;
  Upstream upstream_;
  /// Signals never overlap, so an error raised inside `on_next` waits for it to return.
  std::optional<Error> postponed_;
  bool in_on_next_ = false;
};

void RootHandle::request(Demand count) {
  if (!over) with_root([count](ConsumerRoot& subscription) { subscription.request(count); });
}

void RootHandle::cancel() {
  if (!over.exchange(true)) with_root([](ConsumerRoot& subscription) { subscription.stop(); });
}

Disposable subscribe(Source source, std::unique_ptr<Consumer> consumer) {
  std::shared_ptr<RootHandle> handle;
  run_on_a_worker([&] {
    const ContextScope no_context;
    handle = std::make_shared<RootHandle>();
    (new ConsumerRoot(handle, std::move(consumer)))->begin(std::move(source));
  });
  return Disposable(std::move(handle));
}

}  // namespace detail

void Disposable::dispose() const {
  if (handle_) handle_->cancel();
}

bool Disposable::is_disposed() const noexcept { return !handle_ || handle_->over; }

}  // namespace sluice
