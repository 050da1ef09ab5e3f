#pragma once

#include <sluice/json/byte_buffer.hpp>

// The thread's write buffers between uses. A few serve any number of connections, already grown and warm in the cache.
namespace sluice::http {

/// Gives storage, if there is some to spare, to a buffer that has none.
void borrow_spare_buffer(ByteBuffer& buffer) noexcept;
/// Takes a buffer's storage away, if it is empty.
void return_spare_buffer(ByteBuffer& buffer) noexcept;

}  // namespace sluice::http
