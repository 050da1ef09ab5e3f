#pragma once

#include <sluice/reactive/detail/function.hpp>

namespace sluice::io {

/// For clean-up that waits for the disk: runs it now if this thread may block, and otherwise on one that may.
void run_off_loop(detail::Function<void()> task) noexcept;

}  // namespace sluice::io
