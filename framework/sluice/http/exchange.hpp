#pragma once

#include <sluice/http/message.hpp>
#include <sluice/http/status.hpp>
#include <sluice/io/file.hpp>
#include <sluice/json/byte_buffer.hpp>
#include <sluice/reactive/duration.hpp>

#include <string_view>

// One request and its response, as the layer above sees them whatever carries them. All calls, both ways, are
// made on one worker. An Exchange never calls back from inside a call that is made to it.
namespace sluice::http {

/// Takes a request's body. After either of the last two calls it must not use the exchange again.
class BodyReader {
 public:
  /// The bytes are valid only during the call.
  virtual void on_body(std::string_view bytes) noexcept = 0;
  virtual void on_body_end() noexcept = 0;
  virtual void on_body_error(const ResponseStatusException& error) noexcept = 0;

 protected:
  ~BodyReader() = default;
};

/// Whoever still owes an exchange its response. It hears nothing more once it has finished or aborted that.
class Responder {
 public:
  /// `has_room` was false and is true again.
  virtual void on_room() noexcept {}
  /// The client will send no more, and has probably gone. The exchange can still be answered or aborted.
  virtual void on_client_left() noexcept = 0;
  /// The server is stopping. The exchange can still be answered or aborted.
  virtual void on_shutdown() noexcept {}
  /// The exchange is gone, and must not be used again.
  virtual void on_lost() noexcept = 0;

 protected:
  ~Responder() = default;
};

class Exchange {
 public:
  /// Sets who takes the body, and starts or resumes its delivery. The reader may outlast the response.
  virtual void read_body(BodyReader& reader) noexcept = 0;
  virtual void pause_body() noexcept = 0;
  /// The reader wants no more, and must not use the exchange again.
  virtual void abandon_body() noexcept = 0;

  /// For a response that is not finished before `Service::serve` returns.
  virtual void set_responder(Responder& responder) noexcept = 0;

  /// Sends a whole response, and finishes. For HEAD the body gives only its size.
  virtual void respond(const ResponseHead& head, std::string_view body) noexcept = 0;

  /// Sends the head of a response whose size is unknown. For HEAD, `end_stream` must be all that follows.
  virtual void begin_stream(const ResponseHead& head) noexcept = 0;
  /// The same for a body of exactly `size` bytes, which the client is told if the protocol can.
  virtual void begin_sized_stream(const ResponseHead& head, std::uint64_t /*size*/) noexcept { begin_stream(head); }
  /// Whether the kernel can send a sized stream's bytes straight from a file.
  virtual bool can_send_files() const noexcept { return false; }
  /// If so, sends a region that has just been loaded. Only `abort` may follow until there is room again.
  virtual void send_file(const io::FileRegion& /*region*/) noexcept { abort(); }
  /// Where to append the next bytes of the body, before the next call to the exchange. They leave this turn.
  virtual ByteBuffer& stream_buffer() noexcept = 0;
  /// Whether the unsent bytes are few enough to add more.
  virtual bool has_room() noexcept = 0;
  /// When bytes last left for the client.
  virtual Instant last_sent() const noexcept = 0;
  /// Whether `on_shutdown` has been called, perhaps on an earlier responder.
  virtual bool is_shutting_down() const noexcept = 0;
  virtual void end_stream() noexcept = 0;

  /// Sends what has been written, then ends so that the client cannot take the response for a finished one.
  virtual void abort() noexcept = 0;

 protected:
  ~Exchange() = default;
};

/// What answers requests.
class Service {
 public:
  /// Must finish the response, or call `set_responder`, before it returns.
  virtual void serve(Exchange& exchange, RequestHead&& head) noexcept = 0;

 protected:
  ~Service() = default;
};

}  // namespace sluice::http
