#pragma once

#include <sluice/http/limits.hpp>
#include <sluice/io/tls.hpp>
#include <sluice/reactive/duration.hpp>

#include <cstddef>

namespace sluice {

enum class HttpProtocol {
  /// HTTP/2 with an https server that offers it, and otherwise HTTP/1.1.
  negotiated,
  http1_only,
  /// By prior knowledge, so also without TLS.
  http2_only,
};

/// Sizes are in bytes. A time-out may be `forever`.
struct WebClientSettings {
  /// To one origin, from one loop. Further calls wait their turn.
  std::size_t max_connections = 512;

  /// Looking up the name, connecting, and the TLS handshake.
  Duration connect_timeout = std::chrono::seconds(10);
  /// Waiting for a turn in a full pool.
  Duration pool_timeout = std::chrono::seconds(10);
  /// A server that takes none of the request, or sends none of the response. An open event stream may be quiet.
  Duration response_timeout = std::chrono::seconds(30);
  /// A pooled connection between calls.
  Duration idle_timeout = std::chrono::seconds(30);
  /// An HTTP/2 connection that is asked whether it is alive, because a call on it was given up unanswered.
  Duration ping_timeout = std::chrono::seconds(10);

  /// A body that is collected in memory, or one element of a streamed one, after any gzip is decoded.
  std::size_t max_body = Limits().max_body;
  /// What a WebClientResponseException keeps of a body.
  std::size_t max_error_body = std::size_t{64} * 1024;
  /// A response's status line and headers.
  std::size_t max_head = std::size_t{64} * 1024;
  std::size_t max_json_depth = Limits().max_json_depth;

  /// With zero, a redirect is a response like any other.
  std::size_t max_redirects = 10;
  /// Whether to ask for gzip, and decode it.
  bool gzip = true;
  HttpProtocol protocol = HttpProtocol::negotiated;
  TlsClientSettings tls;
};

}  // namespace sluice
