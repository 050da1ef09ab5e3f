#pragma once

#include <sluice/reactive/detail/worker.hpp>

#include <algorithm>

namespace sluice::detail {

/// Raises the turn's budget to `least` until the end of a block. What the block spends is still charged to the turn.
///
/// A producer that is looping on this worker cannot be made to yield, so steps that stopped for want of budget would
/// only let its buffer overflow. Each of its elements therefore brings the budget to deal with it.
class BudgetLoan {
 public:
  explicit BudgetLoan(int least = Worker::turn_budget) noexcept : lent_(std::max(least - this_thread.budget, 0)) {
    this_thread.budget += lent_;
  }
  BudgetLoan(const BudgetLoan&) = delete;
  BudgetLoan& operator=(const BudgetLoan&) = delete;
  ~BudgetLoan() { this_thread.budget = std::max(this_thread.budget - lent_, 0); }

 private:
  const int lent_;
};

}  // namespace sluice::detail
