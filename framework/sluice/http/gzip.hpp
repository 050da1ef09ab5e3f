#pragma once

#include <sluice/http/exchange.hpp>

#include <string_view>

namespace sluice::http {

/// Whether an Accept-Encoding header allows gzip, and likes it no less than no coding at all.
bool prefers_gzip(std::string_view accept_encoding) noexcept;

/// `level` is zlib's, from 1 to 9.
ByteBuffer gzip_whole(std::string_view bytes, int level);

/// An exchange that takes one streamed response and passes it on compressed, a slice in each turn, holding nothing
/// back. It belongs to the current worker, and must not be used once that response is finished or lost.
Exchange& gzip_stream(Exchange& exchange, int level);

}  // namespace sluice::http
