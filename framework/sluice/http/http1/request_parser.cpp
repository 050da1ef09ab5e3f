#include <sluice/http/http1/request_parser.hpp>

#include <sluice/http/detail/body_piece.hpp>
#include <sluice/http/http1/stepper.hpp>
#include <sluice/http/text.hpp>
#include <sluice/reactive/detail/pool.hpp>

#include <algorithm>
#include <utility>

namespace sluice::http {

/// llhttp checks the syntax and follows the framing. It is paused at each step, and made anew for each request,
/// so its own ideas about keep-alive and upgrades never come into play.
struct RequestParser::Message final : detail::Pooled, Stepper {
  Message() : Stepper(HTTP_REQUEST) {}

  bool in_body = false;
  char last_framing_byte = '\n';
  RequestHead head;
  /// Bytes of chunk sizes, extensions and trailers that may still come. Body bytes earn more.
  std::size_t framing_allowance = 0;
  Refusal refusal{};
};

RequestParser::RequestParser(const Limits& limits) noexcept : limits_(limits) {}

RequestParser::~RequestParser() = default;

RequestHead& RequestParser::head() noexcept { return message_->head; }

std::string_view RequestParser::body() const noexcept { return message_->body; }

const Refusal& RequestParser::refusal() const noexcept { return message_->refusal; }

void RequestParser::reset() noexcept { message_.reset(); }

RequestParser::Step RequestParser::next(std::string_view& input) {
  if (!message_) {
    while (!input.empty() && (input.front() == '\r' || input.front() == '\n')) input.remove_prefix(1);
    if (input.empty()) return Step::need_more;
    message_ = std::make_unique<Message>();
  }
  return message_->in_body ? read_body(input) : read_head(input);
}

RequestParser::Step RequestParser::read_head(std::string_view& input) {
  if (input.empty()) return Step::need_more;
  RequestHead& head = message_->head;
  const std::string_view offered = input;
  const std::size_t size_before = head.bytes.size();
  const Step step = message_->run(input, limits_.max_head - size_before);
  if (step == Step::refused) return refuse({400, message_->fault()});
  head.bytes.append(offered.data(), offered.size() - input.size());
  if (step == Step::need_more) {
    const std::size_t longest_line = longest_request_line(limits_);
    const bool full = head.bytes.size() == limits_.max_head;
    const bool just_passed_longest_line = size_before <= longest_line && head.bytes.size() > longest_line;
    if (just_passed_longest_line && head.bytes.find('\n') > longest_line) return refuse(target_too_long);
    return full ? refuse(head_too_large) : step;
  }
  const llhttp_t& parser = message_->parser;
  head.body_size = (parser.flags & F_CHUNKED) != 0 ? std::nullopt : std::optional(parser.content_length);
  if (const auto refusal = inspect_head(head, terms_, limits_)) return refuse(*refusal);
  message_->in_body = true;
  message_->framing_allowance = limits_.max_head;
  return Step::head;
}

RequestParser::Step RequestParser::read_body(std::string_view& input) {
  constexpr std::size_t framing_per_body_byte = 16;
  const std::string_view offered = input;
  const Step step = message_->run(input, largest_body_piece);
  if (step == Step::refused) return refuse({400, message_->fault()});
  const std::size_t framing = offered.size() - input.size() - body().size();
  // In trailers llhttp 8 takes a bare LF, a folded line and an empty name, which a proxy in front may read otherwise.
  for (const char byte : offered.substr(0, framing)) {
    const char before = std::exchange(message_->last_framing_byte, byte);
    if ((before == '\r') != (byte == '\n')) return refuse(bad_line_end);
    if (before == '\n' && byte != '\r' && !token_characters.contains(byte)) {
      return refuse({400, "a trailer is folded or has no name"});
    }
  }
  std::size_t& allowance = message_->framing_allowance;
  if (framing > allowance) return refuse({400, "the body's chunk extensions or trailers are too large"});
  allowance = std::min(allowance - framing + body().size() * framing_per_body_byte, limits_.max_head);
  return step;
}

RequestParser::Step RequestParser::refuse(Refusal refusal) noexcept {
  message_->refusal = refusal;
  return Step::refused;
}

}  // namespace sluice::http
