#include <sluice/http/http1/head_writer.hpp>

#include <sluice/http/date.hpp>
#include <sluice/http/status.hpp>
#include <sluice/json/detail/put_number.hpp>

namespace sluice::http {

void write_head(const ResponseHead& head, const Framing& framing, std::size_t body_room, ByteBuffer& out) {
  constexpr std::size_t fixed_parts = 200 + json::detail::number_room;
  const std::string_view fields = head.headers.view().lines();
  char* at = out.reserve(fixed_parts + head.default_type.size() + fields.size() + body_room);
  const auto put = [&at](std::string_view text) __attribute__((always_inline)) { at += text.copy(at, text.size()); };
  const auto put_number = [&at](std::uint64_t number) { at = json::detail::put_number(number, at); };

  if (head.status == 200) [[likely]] {
    put("HTTP/1.1 200 OK");
  } else {
    put("HTTP/1.1 ");
    put_number(head.status);
    put(" ");
    put(reason_phrase(head.status));
  }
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
