#pragma once

#include <sluice/web/server_request.hpp>
#include <sluice/web/server_response.hpp>

namespace sluice {

/// The RFC 9457 response that the server sends for an error that nothing has handled.
/// Any error without a status of its own is logged, and the client gets a 500 with only the request's id.
ServerResponse error_response(const Error& error, const ServerRequest& request);

namespace detail {

/// What a client may be told of an error. If that hides its cause, the cause is logged.
struct Problem {
  Problem(const Error& error, std::string_view request_id, std::string_view instance);

  int status = 500;
  HttpHeaders headers;
  std::string document;
};

/// For an error that the client can no longer be told of. A 4xx is no error of the service's, so only a warning.
void log_aborted_response(const Error& error);

}  // namespace detail
}  // namespace sluice
