#pragma once

#include <nghttp2/nghttp2.h>

namespace sluice::http::http2 {

/// Has nghttp2 use the thread's free lists. It makes several small allocations for each stream, and hundreds of
/// streams at once are more than malloc caches.
nghttp2_mem pooled_memory() noexcept;

}  // namespace sluice::http::http2
