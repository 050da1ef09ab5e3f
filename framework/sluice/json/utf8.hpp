#pragma once

#include <cstddef>
#include <string_view>

#include <sluice/json/byte_buffer.hpp>

namespace sluice::json {

/// The character at the start of some text, or the ill-formed bytes that one U+FFFD stands for.
struct Utf8Sequence {
  std::size_t size;
  bool valid;
};

/// `text` must not be empty.
Utf8Sequence first_utf8_sequence(std::string_view text) noexcept;

bool is_valid_utf8(std::string_view text) noexcept;

/// Appends `text` with each invalid sequence replaced by U+FFFD, the way that browsers decode it.
void append_valid_utf8(std::string_view text, ByteBuffer& out);

}  // namespace sluice::json
