#pragma once

#include <sluice/http/headers.hpp>
#include <sluice/http/http1/parse_step.hpp>

#include <memory>
#include <string>
#include <string_view>

namespace sluice::http {

/// Reads the response to one request, one step at a time, and passes over interim (1xx) responses.
/// Input after the `end` step is left alone.
class ResponseParser {
 public:
  /// `max_head` also covers the interim responses.
  ResponseParser(bool answers_head_request, std::size_t max_head);
  ~ResponseParser();

  /// Consumes input up to the next step. It is to be called until it gives `need_more`, even with no input left.
  ParseStep next(std::string_view& input);
  /// The server has closed in good order. Gives `end` if that is how this body ends, and otherwise `refused`.
  ParseStep end_of_input();

  // From the `head` step on.
  int status() const noexcept { return status_; }
  HttpHeaders& headers() noexcept { return headers_; }
  bool ends_at_close() const noexcept { return ends_at_close_; }
  /// Whether the connection can carry another request after this response.
  bool keeps_alive() const noexcept { return keeps_alive_; }

  /// The bytes of the last `body` step, which lie within its input.
  std::string_view body() const noexcept;
  /// Why the last step was `refused`.
  const std::string& fault() const noexcept { return fault_; }

 private:
  struct Message;

  ParseStep read_head(std::string_view& input);
  ParseStep accept_head(std::string_view lines);
  ParseStep refuse(std::string_view reason);

  std::unique_ptr<Message> message_;
  std::size_t head_allowance_;
  HttpHeaders headers_;
  std::string fault_;
  int status_ = 0;
  bool has_body_;
  bool ends_at_close_ = false;
  bool keeps_alive_ = false;
};

}  // namespace sluice::http
