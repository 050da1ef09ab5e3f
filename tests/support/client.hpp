#pragma once

#include <support/wire.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace support {

/// Each as in `Accept: text/plain`.
using HeaderLines = std::vector<std::string>;

struct Response {
  /// Every value under a name in any letter case, joined by `, `. Empty if there is none.
  std::string header(std::string_view name) const;
  bool has_header(std::string_view name) const;
  bool body_has(std::string_view part) const { return body.contains(part); }

  /// Zero if the connection ended before a head arrived.
  int status = 0;
  std::vector<std::pair<std::string, std::string>> headers;
  std::string body;
  /// Whether the body reached its proper end, as opposed to being aborted.
  bool finished = false;
};

class Http2Client;

/// A blocking connection to a test's own server, whose responses are read in turn. It shares no code with the
/// framework. It throws std::runtime_error for bad framing, and when nothing has happened for a minute.
class Client {
 public:
  /// Throws if the connection is refused. A small `receive_buffer` makes a client that does not read felt sooner.
  explicit Client(std::uint16_t port, const std::string& host = "127.0.0.1", int receive_buffer = 0,
                  Protocol protocol = {});
  Client(Client&& other) noexcept;
  ~Client();

  /// Adds Host, and Content-Length for a body, unless `headers` has them or a Transfer-Encoding.
  void send_request(std::string_view method, std::string_view target, const HeaderLines& headers = {},
                    std::string_view body = {});
  /// `send_request`, then `read_response`.
  Response request(std::string_view method, std::string_view target, const HeaderLines& headers = {},
                   std::string_view body = {});
  /// The next head, which may be that of a 100.
  Response read_head();
  /// The next final response, with its body.
  Response read_response();
  /// The next bytes of the body whose head was read, without their framing. Empty once it is over.
  std::string read_some();
  std::string read_rest();
  /// The next event-stream frame as it was sent, without its blank line: `id: 1\ndata: x`. Nothing once it is over.
  std::optional<std::string> read_event();
  /// Whether the last body reached its proper end.
  bool finished() const noexcept;
  void close() noexcept { wire_->close(); }
  /// Closes so that the server sees an error.
  void reset() noexcept { wire_->reset(); }

  // The connection itself or, on HTTP/2, the bodies of the last request and its response.

  /// Returns false if the server has closed.
  bool send(std::string_view bytes);
  /// Sends what the kernel takes without waiting, and returns how much that was.
  std::size_t try_send(std::string_view bytes);
  void half_close() noexcept { wire_->half_close(); }
  /// Whether a read would return at once.
  bool has_input();
  /// All that is still to come, as it is sent, until the server closes.
  std::string read_until_closed();
  /// Whether the connection ended with a reset.
  bool was_reset() const noexcept { return wire_->was_reset(); }

 private:
  enum class Body : std::uint8_t { sized, chunk_size, chunk_data, until_close, finished, aborted };

  bool receive();
  std::optional<std::string> read_line();
  std::string take(std::size_t at_most);
  void read_chunk_size();

  std::unique_ptr<Wire> wire_;
  std::unique_ptr<Http2Client> http2_;
  /// The HTTP/2 streams of the last request, of the last head that was read, and of the heads to come.
  int stream_ = 0;
  int reading_ = 0;
  std::vector<int> unanswered_;
  std::string input_;
  std::size_t input_used_ = 0;
  /// Body bytes that `read_event` has read and not yet returned.
  std::string events_;
  std::size_t events_used_ = 0;
  /// For each request that `send_request` sent and that is unanswered, whether it was a HEAD.
  std::vector<bool> heads_;
  std::size_t left_ = 0;
  Body body_ = Body::aborted;
};

}  // namespace support
