#pragma once

#include <sluice/reactive/detail/draining.hpp>
#include <sluice/reactive/detail/untyped.hpp>

#include <optional>

namespace sluice::detail {

class Queueing;

/// One of a Queueing stage's subscriptions. It can be subscribed again, which cancels the earlier one.
class Input : public Receiver, public Pooled, public ListLink {
 public:
  explicit Input(Queueing& owner) noexcept;

  /// Requests `demand`, unless that is zero, as soon as the source is attached.
  void subscribe(Source source, Demand demand) noexcept;
  void request(Demand count) noexcept;
  void cancel() noexcept;
  /// Counts an element as used, and tops up a prefetch of `window` once enough of it is.
  void refill(Demand window) noexcept;

  bool completed() const noexcept { return completed_; }

 private:
  void on_subscribe(StagePtr stage) noexcept final;
  void on_next(Item item) noexcept final;
  void on_error(Error error) noexcept final;
  void on_complete() noexcept final;

  Queueing& owner_;
  Upstream upstream_;
  Demand early_demand_ = 0;
  Demand used_ = 0;
  bool attached_ = false;
  bool cancelled_ = false;
  bool completed_ = false;
};

/// A stage that is fed by Inputs and timers, any of which may signal while it is signalling downstream.
/// Its own signals never overlap, and its elements wait in a queue for demand.
class Queueing : public Draining<Stage> {
 public:
  using Draining::Draining;

  void request(Demand count) noexcept final;

 protected:
  /// Subscribes `main`, and gives this stage to its receiver when that is attached.
  void follow(Input& main, Source source, Demand demand) noexcept;
  /// Gives this stage to its receiver now.
  void open_now() noexcept;

  /// Emits `item` now if it can, and otherwise queues it.
  void deliver(Item item) noexcept;
  /// Cancels the Inputs, in the order they were made, and ends once the queue is empty.
  void finish(std::optional<Error> error = std::nullopt) noexcept;
  /// Cancels the Inputs, discards the queue and fails.
  void abort(Error error) noexcept;

  /// Whether it has finished, aborted or been cancelled. Its Inputs are silent from then on.
  bool stopped() const noexcept { return stopped_; }
  /// Demand that no queued element is waiting to use.
  Demand unmet() const noexcept;
  /// Queued elements that there is no demand for.
  Demand surplus() const noexcept;

  /// Runs a user callback, and aborts if it throws. Returns whether the stage goes on.
  template <class F>
  bool attempt(F&& call) noexcept {
    try {
      std::forward<F>(call)();
    } catch (...) {
      abort(Error::current());
    }
    return !stopped_;
  }

  // None of these but `on_stop` is called once stopped.
  virtual void on_input_next(Input& from, Item item) noexcept = 0;
  virtual void on_input_error(Input& /*from*/, Error error) noexcept { abort(std::move(error)); }
  virtual void on_input_complete(Input& /*from*/) noexcept { finish(); }
  virtual void on_demand(Demand /*count*/) noexcept {}
  virtual void on_delivered() noexcept {}
  /// Does what has become possible, after `drain()` or a request. Never called inside itself.
  virtual void advance() noexcept {}
  /// Called once, after the Inputs are cancelled, to stop timers and discard what is held.
  virtual void on_stop() noexcept {}

  ItemQueue queue_;

 private:
  friend class Input;

  void pump() noexcept final;
  void on_cancel() noexcept final;
  void stop() noexcept;
  void hand_over(Item item) noexcept;

  List<Input> inputs_;
  const Input* opener_ = nullptr;
  std::optional<Error> error_;
  bool opened_ = false;
  bool stopped_ = false;
  bool emitting_ = false;
};

/// A step after `upstream`, which starts each subscription with `new StageType(down, settings...)` and its
/// `begin(upstream)`. The stage may keep references to the settings.
template <class StageType, class... Settings>
Source make_queueing(Site site, Source upstream, Settings... settings) {
  WorkerPool* placement = upstream->placement();
  auto subscribe = [upstream = std::move(upstream), ... settings = std::move(settings)](Receiver& down) {
    (new StageType(down, settings...))->begin(upstream);
  };
  return make_source(site, std::move(subscribe), placement);
}

/// The same for a step that has no one upstream, and so runs where it is subscribed.
template <class StageType, class... Settings>
Source make_joining(Site site, Settings... settings) {
  return make_source(
      site, [... settings = std::move(settings)](Receiver& down) { (new StageType(down, settings...))->begin(); });
}

}  // namespace sluice::detail
