#include <sluice/io/heap.hpp>

#include <malloc.h>

#include <cstdlib>
#include <string_view>

namespace sluice::io {

void keep_freed_memory() noexcept {
#ifdef __GLIBC__
  const char* tunables = std::getenv("GLIBC_TUNABLES");
  if (tunables != nullptr && std::string_view(tunables).find("glibc.malloc.") != std::string_view::npos) return;
  if (std::getenv("MALLOC_TRIM_THRESHOLD_") != nullptr || std::getenv("MALLOC_MMAP_THRESHOLD_") != nullptr) return;
  constexpr int kept = 32 * 1024 * 1024;
  mallopt(M_MMAP_THRESHOLD, kept / 2);
  mallopt(M_TRIM_THRESHOLD, kept);
  // Fast bins put off merging small blocks until they have left the cache. Each thread's own cache stays on.
  mallopt(M_MXFAST, 0);
#endif
}

}  // namespace sluice::io
