#pragma once

#include <sluice/http/http2/session.hpp>

#include <nghttp2/nghttp2.h>

namespace sluice::http::http2 {

/// All that nghttp2 calls. For the layer's source files only.
struct Callbacks {
  /// Throws std::bad_alloc.
  static nghttp2_session* make_session(Session& owner, bool is_server);
  /// Has nghttp2 take a message's body from the stream's output.
  static nghttp2_data_provider body_of(Stream& stream) noexcept;

 private:
  static const nghttp2_session_callbacks* table();
  static void on_frame(Session& session, const nghttp2_frame& frame) noexcept;
};

}  // namespace sluice::http::http2
