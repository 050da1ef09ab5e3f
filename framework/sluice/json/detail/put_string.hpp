#pragma once

#include <cstddef>
#include <string_view>

#include <sluice/json/byte_buffer.hpp>

namespace sluice::json::detail {

/// Keeps what has been written up to `at` and returns where `count` more bytes can go. Writers pass their position
/// along in a register, and touch the buffer only here.
inline char* make_room(std::size_t count, char* at, ByteBuffer& out) {
  out.commit(at);
  return out.reserve(count);
}

constexpr std::size_t string_room(std::string_view text) noexcept { return text.size() + 2; }

/// Writes `text` quoted, escaped and as valid UTF-8. Needs `string_room(text)` bytes at `at`, and makes any more
/// room itself.
char* put_string(std::string_view text, char* at, ByteBuffer& out);

}  // namespace sluice::json::detail
