#pragma once

#include <client/scripted/scripted_server.hpp>

#include <utility>

// HTTP/2 for the scripted server, frame by frame and with no rules kept.
namespace scripted::http2 {

enum class Type : std::uint8_t { data = 0, headers = 1, reset = 3, settings = 4, push = 5, ping = 6, goaway = 7 };
enum class Code : std::uint8_t { none = 0, protocol = 1, internal = 2, refused = 7, cancel = 8 };

inline constexpr std::uint8_t end_stream = 1;
inline constexpr std::uint8_t ack = 1;
inline constexpr std::uint8_t end_headers = 4;

struct Frame {
  std::string bytes() const;

  Type type;
  std::uint8_t flags = 0;
  std::uint32_t stream = 0;
  std::string payload;
};

/// Each name and value is under 127 bytes.
using Fields = std::vector<std::pair<std::string, std::string>>;

// Frames as they are sent.

std::string head(std::uint32_t stream, std::string_view status, const Fields& fields = {}, std::uint8_t flags = 0);
std::string data(std::uint32_t stream, std::string_view bytes, std::uint8_t flags = 0);
/// A whole 200.
std::string response(std::uint32_t stream, std::string_view body);
std::string reset(std::uint32_t stream, Code code);
std::string goaway(std::uint32_t last_stream, Code code = Code::none);

/// The server's end of one connection.
class Peer : public scripted::Peer {
 public:
  /// Reads the client's opening, and sends default settings.
  explicit Peer(scripted::Peer accepted);

  /// The client's next frame of this type.
  Frame await(Type type);
  /// Reads a request to its end, and returns its stream.
  std::uint32_t await_request();
  /// Returns once the client has acted on all that was sent before.
  void catch_up();

 private:
  Frame read_frame();
};

}  // namespace scripted::http2
