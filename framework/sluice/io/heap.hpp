#pragma once

namespace sluice::io {

/// Has glibc's allocator keep up to 32 MiB of freed memory for each thread, unless the environment has tuned it.
/// By default it hands the memory of a large body back at once, and the next one pays more for page faults than for
/// its own work. This affects the whole process.
void keep_freed_memory() noexcept;

/// Gives free pages back to the system if the process holds far more than it uses, as after a crowd has left. By itself
/// glibc returns only what lies above the last block in use. Other threads' allocations wait while this runs.
void return_surplus_memory() noexcept;

}  // namespace sluice::io
