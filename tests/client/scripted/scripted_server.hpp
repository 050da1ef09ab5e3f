#pragma once

#include <sluice/io/descriptor.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// A server whose every step the test takes itself. Any wait throws std::runtime_error after a minute.
namespace scripted {

struct Request {
  /// Empty if there is none. The name is in the case that it was sent in.
  std::string header(std::string_view name) const;

  /// As in `GET /path`.
  std::string line;
  std::string head;
  /// Without any chunk framing.
  std::string body;
};

/// A whole response with a Content-Length. Each of `headers` ends in CRLF.
std::string response(int status, std::string_view body = {}, std::string_view headers = {});
/// The head of a chunked response of this type.
std::string stream_head(std::string_view type = "text/event-stream");
/// With no bytes, the last chunk.
std::string chunk(std::string_view bytes = {});

/// The server's end of one connection.
class Peer {
 public:
  explicit Peer(sluice::io::Descriptor socket) noexcept : socket_(std::move(socket)) {}

  /// The next bytes, whatever they are.
  std::string take(std::size_t size);
  Request read_head();
  Request read_request();
  /// `read_request`, then `send`.
  Request answer(std::string_view bytes);
  /// Stops quietly if the client has closed.
  void send(std::string_view bytes) const;
  /// Sends `bytes` again and again until the client stops taking them, and returns how many it took.
  /// Gives up, and returns that, at `at_most`.
  std::size_t send_until_stalled(std::string_view bytes, std::size_t at_most);
  /// Returns, once the client has closed, all that it sent and that was not yet read.
  std::string read_until_closed();
  /// Whether the client has closed by now.
  bool is_closed() const;
  void end_output() const;
  void close() { socket_ = sluice::io::Descriptor(); }
  void reset();

 private:
  bool receive();
  std::string take_through(std::string_view end);

  sluice::io::Descriptor socket_;
  std::string input_;
};

class Server {
 public:
  /// Listens on 127.0.0.1. The same port of ::1 refuses connections.
  Server();

  std::uint16_t port() const noexcept { return port_; }
  std::string url() const { return "http://127.0.0.1:" + std::to_string(port_); }

  Peer accept() const;
  /// Whether `accept` would return at once.
  bool has_caller() const;
  /// Fills the queue of connections, so that later ones are neither taken nor refused.
  void stop_answering();

 private:
  sluice::io::Descriptor listener_;
  std::vector<sluice::io::Descriptor> placeholders_;
  std::uint16_t port_ = 0;
};

}  // namespace scripted
