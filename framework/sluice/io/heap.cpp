#include <sluice/io/heap.hpp>

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <string_view>

namespace sluice::io {

void keep_freed_memory() noexcept {
#ifdef __GLIBC__
  const char* tunables = std::getenv("GLIBC_TUNABLES");
  if (tunables != nullptr && std::string_view(tunables).contains("glibc.malloc.")) return;
  if (std::getenv("MALLOC_TRIM_THRESHOLD_") != nullptr || std::getenv("MALLOC_MMAP_THRESHOLD_") != nullptr) return;
  constexpr int kept = 32 * 1024 * 1024;
  mallopt(M_MMAP_THRESHOLD, kept / 2);
  mallopt(M_TRIM_THRESHOLD, kept);
  // Fast bins put off merging small blocks until they have left the cache. Each thread's own cache stays on.
  mallopt(M_MXFAST, 0);
#endif
}

void return_surplus_memory() noexcept {
#ifdef __GLIBC__
  constexpr std::size_t tolerated = std::size_t{48} * 1024 * 1024;
  std::size_t mapped_pages = 0;
  std::size_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  const std::size_t resident = resident_pages * static_cast<std::size_t>(getpagesize());
  if (resident <= tolerated) return;
  const struct mallinfo2 heap = mallinfo2();
  const std::size_t used = heap.uordblks + heap.hblkhd;
  if (resident > used + std::max(used, tolerated)) malloc_trim(0);
#endif
}

}  // namespace sluice::io
