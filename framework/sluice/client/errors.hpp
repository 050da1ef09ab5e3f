#pragma once

#include <sluice/http/headers.hpp>
#include <sluice/http/upstream_error.hpp>

#include <string>

// A call may also fail with a sluice::TimeoutError, for any of the client's time-outs.
namespace sluice {

/// The base of a call's errors. The message names the method and the URL, without its query.
struct WebClientException : UpstreamError {
  using UpstreamError::UpstreamError;
};

/// No whole response arrived.
struct WebClientRequestException : WebClientException {
  enum class Kind {
    /// The name was not found, or no address took the connection. Nothing was sent.
    connect,
    /// The handshake failed, as when either side does not trust the other. The server has read no request.
    tls,
    /// The connection ended early, or what it carried was not HTTP. The server may have acted on the request.
    broken,
    /// A redirect could not be followed.
    redirect,
  };

  WebClientRequestException(Kind cause, const std::string& message) : WebClientException(message), kind(cause) {}

  Kind kind;
};

/// The server answered with a 4xx or 5xx.
struct WebClientResponseException : WebClientException {
  WebClientResponseException(const std::string& message, int code, HttpHeaders fields, std::string text)
      : WebClientException(message), status(code), headers(std::move(fields)), body(std::move(text)) {}

  int status;
  HttpHeaders headers;
  /// Its start, if it is longer than `max_error_body` or did not all arrive.
  std::string body;
};

/// The body is too large, or is not what was asked for.
struct WebClientDecodingException : WebClientException {
  using WebClientException::WebClientException;
};

}  // namespace sluice
