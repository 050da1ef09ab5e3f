#include <sluice/http/http1/head_writer.hpp>

#include <sluice/http/date.hpp>
#include <sluice/http/status.hpp>

#include <charconv>

namespace sluice::http {

void write_head(const ResponseHead& head, const Framing& framing, std::size_t body_room, ByteBuffer& out) {
  constexpr std::size_t fixed_parts = 200;
  constexpr std::size_t longest_number = 20;
  const std::string_view fields = head.headers.view().lines();
  char* at = out.reserve(fixed_parts + head.default_type.size() + fields.size() + body_room);
  const auto put = [&at](std::string_view text) { at += text.copy(at, text.size()); };
  const auto put_number = [&at](std::uint64_t number) { at = std::to_chars(at, at + longest_number, number).ptr; };

  put("HTTP/1.1 ");
  put_number(static_cast<std::uint64_t>(head.status));
  put(" ");
  put(reason_phrase(head.status));
  if (!head.has_own_date) {
    put("\r\nDate: ");
    put(current_date());
  }
  if (!head.has_own_type && !head.default_type.empty()) {
    put("\r\nContent-Type: ");
    put(head.default_type);
  }
  if (framing.content_length) {
    put("\r\nContent-Length: ");
    put_number(*framing.content_length);
  } else if (framing.chunked) {
    put("\r\nTransfer-Encoding: chunked");
  }
  if (!framing.connection.empty()) {
    put("\r\nConnection: ");
    put(framing.connection);
  }
  put("\r\n");
  put(fields);
  put("\r\n");
  out.commit(at);
}

}  // namespace sluice::http
