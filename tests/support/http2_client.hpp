#pragma once

#include <support/client.hpp>

#include <deque>
#include <map>

struct nghttp2_session;

namespace support {

/// HTTP/2 over a Wire, with any number of streams. It reads only when asked, and gives a stream's window back only
/// for what is taken from it.
class Http2Client {
 public:
  struct Stream {
    std::deque<Response> heads;
    /// Received, and not yet taken.
    std::string body;
    /// Whether the response reached its proper end.
    bool finished = false;
    bool closed = false;
    /// The HTTP/2 error code that it closed with.
    std::uint32_t error = 0;

    Response arriving;
    std::string unsent;
    /// What remains of the request's body, `unsent` included.
    std::uint64_t body_left = 0;
  };

  /// `window` is each stream's.
  explicit Http2Client(Wire& wire, std::uint32_t window = 300'000, std::int32_t connection_window = 16'000'000);
  Http2Client(const Http2Client&) = delete;
  Http2Client& operator=(const Http2Client&) = delete;
  ~Http2Client();

  /// Queues a request, and returns its stream's id. A Content-Length or Transfer-Encoding among the headers leaves
  /// the stream open for more of the body.
  int queue(std::string_view method, std::string_view target, const HeaderLines& headers = {},
            std::string_view body = {});
  void queue_body(int id, std::string_view bytes);
  /// Queues RST_STREAM.
  void cancel(int id);
  /// What is queued and the windows allow, for a test to send as it likes.
  std::string take_frames();
  /// Sends that. Returns false if the server has closed.
  bool flush();
  /// Flushes, waits for frames, and acts on them. Returns false once the connection is over.
  bool receive();

  /// Each waits as need be. The head has status zero, and the bytes are empty, if the stream ended first.
  Response read_head(int id);
  std::string read_some(int id);
  Response read_response(int id);
  /// Waits for the stream to close, and returns its error code.
  std::uint32_t await_close(int id);

  Stream& stream(int id) { return streams_.at(id); }
  /// One of the server's SETTINGS.
  std::uint32_t setting(int name) const;

  struct Goaway {
    int last_stream;
    std::uint32_t error;
  };
  std::optional<Goaway> goaway;

 private:
  Wire& wire_;
  nghttp2_session* session_ = nullptr;
  std::map<int, Stream> streams_;
};

}  // namespace support
