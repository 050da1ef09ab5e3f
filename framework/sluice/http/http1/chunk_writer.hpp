#pragma once

#include <sluice/json/byte_buffer.hpp>

#include <cstddef>
#include <utility>

namespace sluice::http {

/// Frames whatever is appended to a buffer between `open` and `close` as one chunk, without copying it.
/// The size has a fixed width, with leading zeros, since it is written last. A chunk must be under 4 GiB.
class ChunkWriter {
 public:
  bool is_open() const noexcept { return data_start_ != 0; }

  void open(ByteBuffer& out) {
    if (is_open()) return;
    out.append(blank_size_line);
    data_start_ = out.size();
  }

  void close(ByteBuffer& out) {
    if (!is_open()) return;
    const std::size_t start = std::exchange(data_start_, 0);
    std::size_t size = out.size() - start;
    // An empty chunk would end the body.
    if (size == 0) return out.truncate(start - blank_size_line.size());
    for (char* digit = out.data() + start - 3; size != 0; size /= 16) *digit-- = "0123456789abcdef"[size % 16];
    out.append("\r\n");
  }

  void finish(ByteBuffer& out) {
    close(out);
    out.append("0\r\n\r\n");
  }

 private:
  static constexpr std::string_view blank_size_line = "00000000\r\n";

  std::size_t data_start_ = 0;
};

}  // namespace sluice::http
