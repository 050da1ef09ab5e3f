#pragma once

#include <sluice/http/http1/parse_step.hpp>
#include <sluice/http/http1/request_checks.hpp>

#include <memory>
#include <string_view>

namespace sluice::http {

/// Splits a connection's input into requests, one step at a time. Between requests it holds no memory.
class RequestParser {
 public:
  using Step = ParseStep;

  explicit RequestParser(const Limits& limits) noexcept;
  ~RequestParser();

  /// Consumes input up to the next step. A request whose `body_size` is zero has no `body` or `end` steps.
  Step next(std::string_view& input);

  // What the last step found, valid until `next` or `reset`.
  RequestHead& head() noexcept;
  const ConnectionTerms& terms() const noexcept { return terms_; }
  std::string_view body() const noexcept;
  const Refusal& refusal() const noexcept;

  /// Gets ready for the next request.
  void reset() noexcept;
  bool is_between_requests() const noexcept { return message_ == nullptr; }

 private:
  struct Message;

  Step read_head(std::string_view& input);
  Step read_body(std::string_view& input);
  Step refuse(Refusal refusal) noexcept;

  const Limits& limits_;
  std::unique_ptr<Message> message_;
  ConnectionTerms terms_;
};

}  // namespace sluice::http
