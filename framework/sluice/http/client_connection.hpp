#pragma once

#include <sluice/http/headers.hpp>
#include <sluice/http/method.hpp>
#include <sluice/json/byte_buffer.hpp>
#include <sluice/reactive/detail/pool.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// A connection to a server, as a pool and its calls see it whatever the protocol. All calls, both ways, are made on
// one loop. Only `close` calls back from inside itself; any function may be called from inside a callback.
namespace sluice::http {

/// A request up to its body. The views last only for `ClientConnection::start`.
struct CallHead {
  HttpMethod method = HttpMethod::GET;
  /// The value of Host, or of `:authority`.
  std::string_view authority;
  /// The path and query, encoded.
  std::string_view target;
  /// In any letter case. They include no Host, Content-Length or field that concerns only a connection.
  HeaderView headers;
  /// Zero if there is no body; nothing if its size is not known in advance.
  std::optional<std::uint64_t> body_size = 0;

  /// Whether to send a Content-Length. Some servers refuse a POST that has none, even if it has no body.
  bool declares_size() const noexcept {
    const bool expects_body = method == HttpMethod::POST || method == HttpMethod::PUT || method == HttpMethod::PATCH;
    return body_size && (*body_size > 0 || expects_body);
  }
};

struct CallFailure {
  enum class Resend : std::uint8_t {
    never,
    /// A connection that had been used before ended with no byte of the response.
    if_idempotent,
    /// The server cannot have acted on the request: none of it left, or the server has said so.
    safe,
  };

  /// As in `the connection was reset`.
  std::string reason;
  Resend resend = Resend::never;
  /// Whether the server turned the TLS handshake down, after this side had taken it for done.
  bool is_tls_refusal = false;
};

/// Hears of one call. After either of the last two, or once it has cancelled, it hears nothing more and must not use
/// the exchange again.
class Caller {
 public:
  /// `has_room` was false and is true again.
  virtual void on_room() noexcept = 0;
  /// The final response, not an interim one. It may come while the request's body is still being sent.
  virtual void on_head(int status, HttpHeaders&& headers) noexcept = 0;
  /// The bytes are not empty, and are valid only during the call.
  virtual void on_body(std::string_view bytes) noexcept = 0;
  /// The response is whole. What was left of the request's body is not sent.
  virtual void on_end() noexcept = 0;
  virtual void on_failure(const CallFailure& failure) noexcept = 0;

 protected:
  ~Caller() = default;
};

/// One call on a connection, which owns it.
class ClientExchange {
 public:
  /// Where to append the next bytes of the request's body, before the next call to the exchange. They leave this turn.
  virtual ByteBuffer& body_buffer() noexcept = 0;
  /// Whether the unsent bytes are few enough to add more.
  virtual bool has_room() noexcept = 0;
  /// Ends a body whose `body_size` was not zero.
  virtual void end_body() noexcept = 0;

  /// From `on_head` on: whether only a close ends the body, so that a server that dies seems to have finished.
  virtual bool ends_at_close() const noexcept { return false; }
  /// Makes the server stop sending. What is on its way, a read or a window's worth, is still delivered.
  virtual void pause_response() noexcept = 0;
  virtual void resume_response() noexcept = 0;

  /// Gives the call up, so that the server cannot take an unfinished request for a whole one.
  virtual void cancel() noexcept = 0;

 protected:
  ~ClientExchange() = default;
};

/// It has no time-outs of its own. Its owner frees it through `Worker::retire`, once it has closed.
class ClientConnection : public detail::Pooled {
 public:
  /// These only take note: they use no connection, and run no user's code.
  class Events {
   public:
    /// `capacity` or `is_idle` may have changed, other than by `start`. When a call ends this comes before its
    /// `on_end`, so that what follows from the response can use the same connection.
    virtual void on_capacity_changed() noexcept = 0;
    /// The last event. It comes before the `on_failure` of the calls that were still in progress.
    virtual void on_closed() noexcept = 0;

   protected:
    ~Events() = default;
  };

  /// How many more calls it can take now. A new connection can take at least one.
  virtual std::size_t capacity() const noexcept = 0;
  /// False until the server has said how many it allows, which is a change of capacity. More may soon fit.
  virtual bool knows_capacity() const noexcept { return true; }
  /// Whether it has no call in progress.
  virtual bool is_idle() const noexcept = 0;

  /// Requires capacity. The head leaves this turn.
  virtual ClientExchange& start(const CallHead& head, Caller& caller) noexcept = 0;

  /// Closes now, with `on_closed`, and fails any calls. It does nothing the second time.
  virtual void close() noexcept = 0;
};

}  // namespace sluice::http
