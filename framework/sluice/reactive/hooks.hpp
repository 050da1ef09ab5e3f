#pragma once

/// Switches for the whole process. Safe from any thread.
namespace sluice::hooks {

/// From now on, each new subscription records in its errors the operators that they pass through, as if it ended in
/// a `checkpoint()`. `Error::describe()` shows them. It adds a stage to each operator.
void on_operator_debug() noexcept;
void reset_on_operator_debug() noexcept;

}  // namespace sluice::hooks
