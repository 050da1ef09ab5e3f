#include <client/scripted/http2_peer.hpp>

namespace scripted::http2 {
namespace {

std::string big_endian(std::size_t number, int size) {
  std::string bytes;
  while (size-- > 0) bytes += static_cast<char>(number >> (8 * size));
  return bytes;
}

std::uint32_t number_in(std::string_view bytes) {
  std::uint32_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<std::uint8_t>(byte);
  return number;
}

/// As an HPACK literal that is not indexed.
std::string packed(std::string_view name, std::string_view value) {
  return big_endian(name.size(), 2).append(name).append(big_endian(value.size(), 1)).append(value);
}

}  // namespace

std::string Frame::bytes() const {
  return big_endian(payload.size(), 3) + static_cast<char>(type) + static_cast<char>(flags) + big_endian(stream, 4) +
         payload;
}

std::string head(std::uint32_t stream, std::string_view status, const Fields& fields, std::uint8_t flags) {
  std::string block = packed(":status", status);
  for (const auto& [name, value] : fields) block += packed(name, value);
  return Frame{Type::headers, static_cast<std::uint8_t>(flags | end_headers), stream, block}.bytes();
}

std::string data(std::uint32_t stream, std::string_view bytes, std::uint8_t flags) {
  return Frame{Type::data, flags, stream, std::string(bytes)}.bytes();
}

std::string response(std::uint32_t stream, std::string_view body) {
  return head(stream, "200") + data(stream, body, end_stream);
}

std::string reset(std::uint32_t stream, Code code) {
  return Frame{Type::reset, 0, stream, big_endian(static_cast<std::size_t>(code), 4)}.bytes();
}

std::string goaway(std::uint32_t last_stream, Code code) {
  return Frame{Type::goaway, 0, 0, big_endian(last_stream, 4) + big_endian(static_cast<std::size_t>(code), 4)}.bytes();
}

Peer::Peer(scripted::Peer accepted) : scripted::Peer(std::move(accepted)) {
  take(std::string_view("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n").size());
  await(Type::settings);
  send(Frame{Type::settings}.bytes() + Frame{Type::settings, ack}.bytes());
}

Frame Peer::read_frame() {
  const std::uint32_t size = number_in(take(3));
  return {static_cast<Type>(number_in(take(1))), static_cast<std::uint8_t>(number_in(take(1))), number_in(take(4)),
          take(size)};
}

Frame Peer::await(Type type) {
  Frame frame = read_frame();
  while (frame.type != type) frame = read_frame();
  return frame;
}

std::uint32_t Peer::await_request() {
  Frame frame = await(Type::headers);
  while ((frame.flags & end_stream) == 0) frame = await(Type::data);
  return frame.stream;
}

void Peer::catch_up() {
  send(Frame{Type::ping, 0, 0, "catch up"}.bytes());
  while (await(Type::ping).flags != ack) {
  }
}

}  // namespace scripted::http2
