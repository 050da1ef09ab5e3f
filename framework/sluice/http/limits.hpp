#pragma once

#include <sluice/reactive/duration.hpp>

#include <cstddef>

namespace sluice {

/// What a server puts up with. Sizes are in bytes; the status that a client gets for going past one is in brackets.
struct Limits {
  /// The request target: path and query (414).
  std::size_t max_target = std::size_t{8} * 1024;
  /// The request line and headers together (431).
  std::size_t max_head = std::size_t{32} * 1024;
  /// A body that is collected in memory, or one element of a streamed one (413).
  std::size_t max_body = std::size_t{16} * 1024 * 1024;
  /// All the bodies that are being collected at once (503).
  std::size_t max_collected = std::size_t{512} * 1024 * 1024;
  /// The fields of a form, or the parts of a multipart body (413).
  std::size_t max_form_fields = 10'000;
  /// The headers of one part of a multipart body (413).
  std::size_t max_part_head = std::size_t{8} * 1024;
  /// Nesting in a JSON body (400).
  std::size_t max_json_depth = 128;
  /// Open connections; more wait to be accepted. It is always kept below the process's descriptor limit.
  std::size_t max_connections = 1'000'000;
  /// Requests at once on an HTTP/2 connection. One that its client gave up counts until its handler ends.
  std::size_t max_streams = 256;

  /// From a request's first byte to the end of its headers (408).
  Duration head_timeout = std::chrono::seconds(10);
  /// Silence from a client whose body is being read (408).
  Duration body_timeout = std::chrono::seconds(30);
  /// A kept-alive connection between requests.
  Duration idle_timeout = std::chrono::seconds(75);
  /// A client that takes none of what is waiting for it.
  Duration write_timeout = std::chrono::seconds(60);
  /// Silence on an event stream, before a comment is sent.
  Duration heartbeat = std::chrono::seconds(15);
  /// For a handler other than GET or HEAD to finish, once its client has left.
  Duration abandoned_timeout = std::chrono::seconds(30);
  /// For requests in progress to finish, once the server is told to stop.
  Duration shutdown_timeout = std::chrono::seconds(20);
};

}  // namespace sluice
