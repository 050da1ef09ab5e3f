#pragma once

#include <sluice/reactive/context.hpp>
#include <sluice/reactive/demand.hpp>
#include <sluice/reactive/detail/recipe.hpp>
#include <sluice/reactive/error.hpp>

#include <memory>

// The protocol between the steps of a running pipeline. It is Reactive Streams, plus these rules:
// - Every call is made on the worker that subscribed, with the callee's Context current.
// - Downstream owns upstream. A stage is freed only once no call into it can be on the stack.
// - Nothing follows `cancel`, and a stage that has signalled its end has already stopped all that it owns.
namespace sluice::detail {

class Stage;
using StagePtr = std::unique_ptr<Stage>;

/// The downstream side of a step.
class Receiver {
 public:
  virtual void on_subscribe(StagePtr upstream) noexcept = 0;
  virtual void on_next(Item item) noexcept = 0;
  virtual void on_error(Error error) noexcept = 0;
  virtual void on_complete() noexcept = 0;

 protected:
  ~Receiver() = default;
};

/// Where a stage's signals go once it is done: elements are discarded and errors are logged.
class ClosedReceiver final : public Receiver {
 public:
  void on_subscribe(StagePtr upstream) noexcept override;
  void on_next(Item item) noexcept override;
  void on_error(Error error) noexcept override;
  void on_complete() noexcept override {}
};

// NOLINTNEXTLINE(bugprone-dynamic-static-initializers): constinit
extern constinit ClosedReceiver closed_receiver;

/// The upstream side of a step: one subscription's state in a source or operator.
class Stage : public Pooled {
 public:
  explicit Stage(Receiver& down) noexcept : down_(&down) {}

  /// Gives this new stage to its receiver, which may request or cancel before this returns.
  void open() noexcept { down_->on_subscribe(StagePtr(this)); }

  /// `count` is positive, and the stage is not done.
  virtual void request(Demand count) noexcept = 0;

  void cancel() noexcept {
    if (done()) return;
    down_ = &closed_receiver;
    on_cancel();
  }

  /// Whether it has been cancelled or has signalled its end.
  bool done() const noexcept { return down_ == &closed_receiver; }

 protected:
  /// Called at most once, and never after the end was signalled.
  virtual void on_cancel() noexcept {}

  // These are safe once done, so a stage need not check whether a callback cancelled it.
  void emit(Item item) noexcept { down_->on_next(item); }
  void complete() noexcept { std::exchange(down_, &closed_receiver)->on_complete(); }
  void fail(Error error) noexcept { std::exchange(down_, &closed_receiver)->on_error(std::move(error)); }

 private:
  Receiver* down_;
};

/// Subscribes `down` to a stream that ends at once.
void subscribe_empty(Receiver& down) noexcept;
void subscribe_failed(Receiver& down, Error error) noexcept;

/// Owns the stage that feeds a receiver, and the recipe too if it was subscribed through `subscribe`.
class Upstream {
 public:
  Upstream() noexcept = default;
  Upstream(const Upstream&) = delete;
  Upstream& operator=(const Upstream&) = delete;
  ~Upstream() {
    cancel();
    if (recipe_) release_recipe();
  }

  /// Subscribes `receiver`, whose `on_subscribe` must call `adopt`, in place of any earlier subscription.
  /// Signals arrive on the current worker, wherever `publish_on` has placed the source's last steps.
  void subscribe(Source source, Receiver& receiver) noexcept {
    if (stage_) retire();
    recipe_ = std::move(source);
    if (recipe_->placement() != nullptr) return subscribe_placed(receiver);
    recipe_->subscribe(receiver);
  }

  void adopt(StagePtr stage) noexcept { stage_ = std::move(stage); }

  void request(Demand count) noexcept {
    if (active()) stage_->request(count);
  }

  void cancel() noexcept {
    if (stage_) stage_->cancel();
  }

  bool active() const noexcept { return stage_ && !stage_->done(); }
  /// Requires `active()`.
  Stage& stage() const noexcept { return *stage_; }

  /// Cancels, and lets go of the stage and recipe after the current dispatch.
  void retire() noexcept;

 private:
  void subscribe_placed(Receiver& receiver) noexcept;
  void release_recipe() noexcept;

  Source recipe_;
  StagePtr stage_;
};

/// A stage with one upstream. By default it passes every signal on unchanged.
class Operator : public Receiver, public Stage {
 public:
  explicit Operator(Receiver& down) noexcept : Stage(down) {}

  void on_subscribe(StagePtr upstream) noexcept override;
  void on_next(Item item) noexcept override { emit(item); }
  void on_error(Error error) noexcept override;
  void on_complete() noexcept override;
  void request(Demand count) noexcept override;

 protected:
  void on_cancel() noexcept override;

  /// Ends the stream from here: cancels upstream, then signals downstream.
  void cancel_and_fail(Error error) noexcept;
  void cancel_and_complete() noexcept;

  /// Runs a user callback, and ends the stream if it throws. Returns whether it ran to its end.
  template <class F>
  bool attempt(F&& call) noexcept {
    try {
      std::forward<F>(call)();
      return true;
    } catch (...) {
      fail_with_current_exception();
      return false;
    }
  }

  Upstream upstream_;

 private:
  void fail_with_current_exception() noexcept;
};

}  // namespace sluice::detail
