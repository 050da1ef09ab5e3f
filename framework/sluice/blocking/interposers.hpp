#pragma once

namespace sluice::detail {

/// Sets what is called, with the name of the call, before a thread that must not block makes one that may.
/// Null switches the checks off. The observer may itself block.
void observe_blocking_calls(void (*observer)(const char* call)) noexcept;

}  // namespace sluice::detail
