#pragma once

#include <array>
#include <string>
#include <string_view>

namespace sluice {

/// What ties a request's log lines, and its calls to other services, together. The `tracing()` filter sets it.
struct TraceContext {
  /// Its key in a Context.
  static constexpr std::string_view key = "sluice.trace";

  /// The one in the current Context, or null. It lasts until the running callback returns.
  static const TraceContext* current() noexcept;

  std::string_view request_id() const noexcept { return {request_id_text.data(), request_id_size}; }
  /// The W3C header for calls that this request makes. Its parent id is this request's own span.
  std::string_view traceparent() const noexcept { return {traceparent_text.data(), traceparent_text.size()}; }
  std::string_view trace_id() const noexcept { return traceparent().substr(3, 32); }
  std::string_view span_id() const noexcept { return traceparent().substr(36, 16); }

  std::array<char, 55> traceparent_text;
  unsigned char request_id_size;
  std::array<char, 64> request_id_text;
  /// The caller's `tracestate` header, to be passed on unchanged.
  std::string tracestate;
};

}  // namespace sluice
