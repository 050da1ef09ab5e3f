#pragma once

#include <sluice/reactive/detail/stage.hpp>
#include <sluice/reactive/detail/timer.hpp>

namespace sluice::detail {

/// Adds to a Stage or an Operator the one loop that deals with re-entrancy: whatever happens while `pump` is
/// running, such as a `request` from inside `on_next`, makes it run again afterwards instead of inside itself.
template <class Base>
class Draining : public Base {
 public:
  using Base::Base;

  void request(Demand count) noexcept override {
    demand_ = add_demand(demand_, count);
    drain();
  }

 protected:
  /// Does all that can be done now. Never called once the stage is done, nor inside itself.
  virtual void pump() noexcept = 0;

  void drain() noexcept {
    again_ = true;
    if (!draining_) run_exclusively([] {});
  }

  /// Runs `step` as if it were part of `pump`, for a path that skips the queue. Requires `!draining()`.
  template <class F>
  void run_exclusively(F step) noexcept {
    draining_ = true;
    step();
    if (again_) pump_until_quiet();
    draining_ = false;
  }

  bool draining() const noexcept { return draining_; }

  /// Uses one unit of demand, if there is any and the stage is not done.
  bool claim() noexcept {
    if (demand_ == 0 || this->done()) return false;
    use_one(demand_);
    return true;
  }

  /// Uses one unit of the turn's budget. When there is none, `pump` is run again in a later turn.
  /// Whatever could go on without end, such as a source or a resubscription, must spend.
  bool spend() noexcept {
    if (this_thread.budget > 0) [[likely]] {
      --this_thread.budget;
      return true;
    }
    resume_.schedule();
    return false;
  }

  /// `claim` and `spend` together, for a source.
  bool may_produce() noexcept {
    if (demand_ == 0 || this->done() || !spend()) return false;
    use_one(demand_);
    return true;
  }

  Demand demand_ = 0;

 private:
  // Out of line, so that a request from inside `on_next` is only a few instructions.
  [[gnu::noinline]] void pump_until_quiet() noexcept {
    while (again_ && !this->done()) {
      again_ = false;
      pump();
    }
  }

  bool draining_ = false;
  bool again_ = false;
  Job resume_{callback<&Draining::drain>(this)};
};

}  // namespace sluice::detail
