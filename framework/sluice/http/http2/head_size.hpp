#pragma once

#include <cstddef>
#include <string_view>

namespace sluice::http::http2 {

/// Counts a stream's fields as HTTP/1.1 would write them. nghttp2 tells the peer of a limit, but applies none.
class HeadSize {
 public:
  void add(std::string_view name, std::string_view value) noexcept { bytes_ += name.size() + value.size() + 4; }
  bool exceeds(std::size_t limit) const noexcept { return bytes_ > limit; }
  /// Fields past the limit must still be decompressed, and a few bytes can stand for thousands. So a head that is far
  /// past it costs its connection.
  bool is_hopeless(std::size_t limit) const noexcept { return bytes_ > 2 * limit + std::size_t{128} * 1024; }

 private:
  std::size_t bytes_ = 0;
};

}  // namespace sluice::http::http2
