#pragma once

#include <sluice/http/message.hpp>
#include <sluice/json/byte_buffer.hpp>

#include <cstdint>
#include <optional>

namespace sluice::http {

/// How a response's end is marked, and what becomes of the connection.
struct Framing {
  std::optional<std::uint64_t> content_length;
  bool chunked = false;
  /// The value of the Connection header, if one is needed.
  std::string_view connection;
};

/// Appends an HTTP/1.1 response head, and makes room for `body_room` bytes after it.
void write_head(const ResponseHead& head, const Framing& framing, std::size_t body_room, ByteBuffer& out);

}  // namespace sluice::http
