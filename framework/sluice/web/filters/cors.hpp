#pragma once

#include <sluice/web/filters/stock_filter.hpp>

#include <chrono>
#include <string>
#include <vector>

namespace sluice {

struct CorsOptions {
  /// Such as `https://shop.example`, `https://*.shop.example` for its subdomains, or `*` for any. None by default.
  std::vector<std::string> origins;
  /// Lets pages send cookies and read the answers. It cannot go with `*`.
  bool credentials = false;
  std::vector<HttpMethod> methods = {HttpMethod::GET, HttpMethod::HEAD,  HttpMethod::POST,
                                     HttpMethod::PUT, HttpMethod::PATCH, HttpMethod::DELETE};
  /// The request headers that pages may set. If empty, any.
  std::vector<std::string> headers;
  /// Response headers that pages may read, beyond the few that they always can.
  std::vector<std::string> expose_headers;
  /// How long a browser may remember a preflight.
  std::chrono::seconds max_age = std::chrono::minutes(30);
};

/// Lets pages on other origins call these routes. It answers preflights before any authentication, and adds its
/// headers to errors too. Throws std::invalid_argument for an origin or a combination that could never work.
StockFilter cors(CorsOptions options);

}  // namespace sluice
