#pragma once

#include <sluice/http/headers.hpp>
#include <sluice/http/method.hpp>

#include <cstdint>
#include <ctime>
#include <string_view>

// Conditional and range requests (RFC 9110, sections 13 and 14).
namespace sluice::http {

/// What is known of the thing that a request asks for.
struct Representation {
  /// A strong tag, with its quotes.
  std::string_view etag;
  std::time_t modified;
  std::uint64_t size;
};

/// A status of 200, 206, 304, 412 or 416, and for the first two the bytes to send.
struct Selection {
  int status;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

/// A Range header that is malformed, or asks for several ranges, gets the whole.
/// Only GET and HEAD are conditional here: for other methods the conditions are about what the handler changed.
Selection select_bytes(HttpMethod method, HeaderView request, const Representation& whole);

}  // namespace sluice::http
