#pragma once

#include <sluice/data/sqlite/task.hpp>

namespace sluice::data::sqlite {

/// Runs independent writes so that they share one sync to disk. Each ends as it would have by itself, with its outcome
/// in its results. `stoppable` is kept pointing at the task whose cancellation should stop the connection's work.
void commit_together(Connection& connection, const Tasks& writes, const Task*& stoppable) noexcept;

}  // namespace sluice::data::sqlite
