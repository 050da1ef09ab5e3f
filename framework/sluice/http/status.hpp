#pragma once

#include <sluice/http/headers.hpp>

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace sluice {

/// One thing that is wrong with a request.
struct FieldError {
  std::string field;
  std::string message;
};

/// An error that has an HTTP status. Throw it or return it in a Mono, and the client gets problem details.
/// `what()` is shown to the client as `detail`, unless the status is 500.
class ResponseStatusException : public std::runtime_error {
 public:
  explicit ResponseStatusException(int code, const std::string& detail = {})
      : std::runtime_error(detail), status(code) {}

  /// A 400 that lists these errors, in its detail and as `errors`.
  explicit ResponseStatusException(std::vector<FieldError> field_errors);

  /// Adds a header to the response.
  ResponseStatusException& header(std::string_view name, std::string_view value) {
    headers.add(name, value);
    return *this;
  }

  int status;
  HttpHeaders headers;
  std::vector<FieldError> errors;
};

namespace http {

/// Empty for a status that has no registered phrase.
std::string_view reason_phrase(int status) noexcept;

constexpr bool may_have_body(int status) noexcept { return status >= 200 && status != 204 && status != 304; }

/// An RFC 9457 document, on one line. Empty arguments are left out.
std::string problem_details(const ResponseStatusException& problem, std::string_view instance = {},
                            std::string_view request_id = {});

}  // namespace http
}  // namespace sluice
