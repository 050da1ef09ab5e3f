#include <sluice/data/detail/row.hpp>

#include <utility>

namespace sluice::data::detail {

Columns::~Columns() {
  for (const ColumnPlan* plan = plans_.load(); plan != nullptr;) delete std::exchange(plan, plan->next);
}

const ColumnPlan* Columns::plan_for(const void* type) const noexcept {
  const ColumnPlan* plan = plans_.load(std::memory_order_acquire);
  while (plan != nullptr && plan->type != type) plan = plan->next;
  return plan;
}

const ColumnPlan& Columns::keep(std::unique_ptr<ColumnPlan> plan) const noexcept {
  plan->next = plans_.load();
  while (!plans_.compare_exchange_weak(plan->next, plan.get())) {
  }
  return *plan.release();
}

}  // namespace sluice::data::detail
