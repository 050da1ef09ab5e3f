#pragma once

#include <sluice/reactive/detail/draining.hpp>

namespace sluice::detail {

/// An operator that goes from one source to the next, and carries unmet demand over to each.
/// Sources that end at once are subscribed in a loop, so the stack stays flat.
class Switching : public Draining<Operator> {
 public:
  using Draining::Draining;

  void on_subscribe(StagePtr upstream) noexcept override;
  void on_next(Item item) noexcept override;
  void request(Demand count) noexcept override;

 protected:
  /// Cancels the present source, if it has not ended, and subscribes to `next`.
  void switch_to(Source next) noexcept;
  bool has_switched() const noexcept { return switched_; }

 private:
  void pump() noexcept final;

  Source next_;
  bool switched_ = false;
};

}  // namespace sluice::detail
