#pragma once

#include <sluice/web/server_response.hpp>

#include <optional>

namespace sluice {

/// A response whose body keeps its type, so that OpenAPI can show it. `T` is anything that `ServerResponse::body`
/// takes.
///
///     return ResponseEntity(ServerResponse::created("/products/7"), product);
template <class T>
class ResponseEntity {
 public:
  ResponseEntity(ServerResponse head, T body) : head_(std::move(head)), body_(std::move(body)) {}
  ResponseEntity(int status, T body) : ResponseEntity(ServerResponse::status(status), std::move(body)) {}
  /// With no `T`, as in `return ServerResponse::not_found();`.
  ResponseEntity(ServerResponse response) : head_(std::move(response)) {}

  static ResponseEntity ok(T body) { return {200, std::move(body)}; }
  static ResponseEntity created(std::string_view location, T body) {
    return {ServerResponse::created(location), std::move(body)};
  }

  ResponseEntity& header(std::string_view name, std::string_view value) & {
    head_.header(name, value);
    return *this;
  }
  ResponseEntity header(std::string_view name, std::string_view value) && { return std::move(header(name, value)); }

  int status_code() const noexcept { return head_.status_code(); }
  HeaderView headers() const noexcept { return head_.headers(); }
  const std::optional<T>& body() const noexcept { return body_; }

  Mono<ServerResponse> to_response() && { return body_ ? head_.body(*std::move(body_)) : head_.build(); }

 private:
  ServerResponse head_;
  std::optional<T> body_;
};

}  // namespace sluice
