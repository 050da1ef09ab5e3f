#include <sluice/http/http1/response_parser.hpp>

#include <sluice/http/http1/stepper.hpp>
#include <sluice/http/status.hpp>
#include <sluice/http/text.hpp>
#include <sluice/reactive/detail/pool.hpp>

namespace sluice::http {

struct ResponseParser::Message final : detail::Pooled, Stepper {
  Message() : Stepper(HTTP_RESPONSE) {}

  /// The head so far, if it did not come in one piece.
  std::string head;
};

ResponseParser::ResponseParser(bool answers_head_request, std::size_t max_head)
    : message_(std::make_unique<Message>()), head_allowance_(max_head), has_body_(!answers_head_request) {}

ResponseParser::~ResponseParser() = default;

std::string_view ResponseParser::body() const noexcept { return message_->body; }

ParseStep ResponseParser::next(std::string_view& input) {
  if (status_ == 0) return read_head(input);
  // Some versions of llhttp would read a body after a 204 or 304 that has framing headers.
  if (!has_body_) return ParseStep::end;
  const ParseStep step = message_->run(input, input.size());
  if (step == ParseStep::end) has_body_ = false;
  return step == ParseStep::refused ? refuse(message_->fault()) : step;
}

ParseStep ResponseParser::end_of_input() {
  if (status_ == 0) return refuse("the connection closed before a response arrived");
  if (!has_body_ || llhttp_message_needs_eof(&message_->parser) != 0) return ParseStep::end;
  return refuse("the connection closed before the body ended");
}

ParseStep ResponseParser::read_head(std::string_view& input) {
  while (!input.empty()) {
    if (head_allowance_ == 0) return refuse("the response's headers are too large");
    const std::string_view offered = input;
    const ParseStep step = message_->run(input, head_allowance_);
    if (step == ParseStep::refused) return refuse(message_->fault());
    std::string_view head = offered.substr(0, offered.size() - input.size());
    head_allowance_ -= head.size();
    if (step != ParseStep::head || !message_->head.empty()) head = message_->head.append(head);
    if (step != ParseStep::head) continue;
    if (message_->parser.status_code >= 200) return accept_head(head);
    if (message_->parser.status_code == 101) return refuse("the server switched to another protocol");
    message_ = std::make_unique<Message>();
  }
  return ParseStep::need_more;
}

ParseStep ResponseParser::accept_head(std::string_view lines) {
  const llhttp_t& parser = message_->parser;
  std::string connection;
  bool has_other_coding = false;
  lines.remove_prefix(lines.find_first_not_of("\r\n"));
  take_until(lines, '\n');
  while (!lines.empty()) {
    std::string_view line = take_until(lines, '\n');
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (line.empty()) break;
    const std::string_view name = take_until(line, ':');
    if (equals_ignoring_case(name, "connection")) connection.append(line).append(",");
    // llhttp would give such a body as it is, with its coding or its chunk sizes still in it.
    if (equals_ignoring_case(name, "transfer-encoding")) {
      has_other_coding |= !equals_ignoring_case(trim(line), "chunked") || (parser.flags & F_CHUNKED) == 0;
    }
    try {
      headers_.add(name, trim(line));
    } catch (const std::invalid_argument& problem) {
      return refuse(problem.what());
    }
  }
  status_ = parser.status_code;
  has_body_ = has_body_ && may_have_body(status_);
  if (has_body_ && has_other_coding) return refuse("its Transfer-Encoding is not \"chunked\"");
  ends_at_close_ = has_body_ && llhttp_message_needs_eof(&parser) != 0;
  keeps_alive_ = !has_token(connection, "close") && (parser.http_minor > 0 || has_token(connection, "keep-alive")) &&
                 !ends_at_close_;
  return ParseStep::head;
}

ParseStep ResponseParser::refuse(std::string_view reason) {
  fault_ = reason;
  return ParseStep::refused;
}

}  // namespace sluice::http
