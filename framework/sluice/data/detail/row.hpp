#pragma once

#include <sluice/data/detail/value.hpp>
#include <sluice/reactive/detail/ref.hpp>

#include <atomic>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace sluice::data::detail {

/// Which column feeds each member of one type.
struct ColumnPlan {
  const void* type = nullptr;
  std::vector<std::size_t> column_of_member;
  const ColumnPlan* next = nullptr;
};

/// The names of a result's columns. A driver keeps one with each prepared statement, for as long as the names hold,
/// because the layer remembers here how they match each type's members. Safe to share between threads.
class Columns final : public Counted {
 public:
  explicit Columns(std::vector<std::string> column_names) noexcept : names(std::move(column_names)) {}
  ~Columns() override;

  /// Null if none was kept.
  const ColumnPlan* plan_for(const void* type) const noexcept;
  const ColumnPlan& keep(std::unique_ptr<ColumnPlan> plan) const noexcept;

  const std::vector<std::string> names;

 private:
  mutable std::atomic<const ColumnPlan*> plans_ = nullptr;
};

/// What a driver emits, as `Item::of(row)`. The layer has finished reading it before it calls anything downstream.
struct Row {
  const Columns* columns;
  /// One for each column.
  const Cell* cells;
};

}  // namespace sluice::data::detail
