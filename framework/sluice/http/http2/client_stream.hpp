#pragma once

#include <sluice/http/client_connection.hpp>
#include <sluice/http/http2/head_size.hpp>
#include <sluice/http/http2/stream.hpp>

namespace sluice::http::http2 {

class ClientSession;

/// One call on an HTTP/2 connection.
class ClientStream final : public Stream, public ClientExchange {
 public:
  ClientStream(ClientSession& connection, const CallHead& head, Caller& caller) noexcept;

 private:
  enum class Phase : std::uint8_t { awaiting_head, head_read, body };

  // Stream
  bool on_field(std::string_view name, std::string_view value) noexcept override;
  void on_fields_end() noexcept override;
  void advance() noexcept override;

  // ClientExchange
  ByteBuffer& body_buffer() noexcept override { return output(); }
  bool has_room() noexcept override { return has_output_room(); }
  void end_body() noexcept override { end_output(); }
  void pause_response() noexcept override { paused_ = true; }
  void resume_response() noexcept override;
  void cancel() noexcept override;

  void deliver() noexcept;
  CallFailure failure() const;
  /// Ends the call, and returns who made it.
  Caller& detach() noexcept;
  ClientSession& connection() const noexcept;

  Caller* caller_;
  HttpHeaders headers_;
  HeadSize head_size_;
  /// Bytes delivered while paused, which the server may not yet send again.
  std::size_t withheld_ = 0;
  int status_ = 0;
  Phase phase_ = Phase::awaiting_head;
  bool paused_ = false;
  const bool connection_was_used_;
};

}  // namespace sluice::http::http2
