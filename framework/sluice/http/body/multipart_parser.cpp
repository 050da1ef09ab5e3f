#include <sluice/http/body/multipart_parser.hpp>

#include <sluice/http/media.hpp>
#include <sluice/http/text.hpp>
#include <sluice/http/url.hpp>

#include <algorithm>
#include <cstring>

namespace sluice::http {
namespace {

/// Browsers write a quote as `%22`; other clients put a backslash before it.
std::string unescape_parameter(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    if (text.starts_with("%22")) {
      plain += '"';
      text.remove_prefix(3);
      continue;
    }
    if (text.starts_with("\\\"") || text.starts_with("\\\\")) text.remove_prefix(1);
    plain += text.front();
    text.remove_prefix(1);
  }
  return plain;
}

std::optional<std::string> sent_filename(std::string_view disposition) {
  if (std::optional<std::string_view> extended = media::parameter(disposition, "filename*")) {
    const std::string_view charset = take_until(*extended, '\'');
    take_until(*extended, '\'');
    if (equals_ignoring_case(charset, "utf-8")) return decode_path_segment(*extended);
  }
  const std::optional<std::string_view> plain = media::parameter(disposition, "filename");
  return plain ? std::optional(unescape_parameter(*plain)) : std::nullopt;
}

void read_disposition(PartHead& head) {
  const std::string_view disposition = head.headers.view().find("content-disposition").value_or("");
  head.name = unescape_parameter(media::parameter(disposition, "name").value_or(""));
  head.filename = sent_filename(disposition);
  if (!head.filename) return;
  std::string& name = *head.filename;
  name.erase(0, name.find_last_of("/\\") + 1);
  std::erase_if(name, is_control);
  if (name == "." || name == "..") name.clear();
}

}  // namespace

MultipartParser::MultipartParser(std::string_view content_type, const Limits& limits)
    : max_parts_(limits.max_form_fields), max_head_(limits.max_part_head) {
  constexpr std::size_t longest_boundary = 200;
  const std::string_view boundary = media::parameter(content_type, "boundary").value_or("");
  if (boundary.empty() || boundary.size() > longest_boundary ||
      std::any_of(boundary.begin(), boundary.end(), is_control)) {
    fail(400, "a multipart Content-Type needs a boundary of 1 to 200 characters");
  }
  delimiter_.append("\n--").append(boundary);
  expect_delimiter_at_once();
}

BodyDecoder::Decoded MultipartParser::next(std::string_view& input) {
  while (!input.empty() && !failure()) {
    if (state_ == State::epilogue) {
      input = {};
    } else if (const Decoded found =
                   state_ == State::preamble || state_ == State::content ? read_content(input) : read_line(input)) {
      return found;
    }
  }
  return std::nullopt;
}

BodyDecoder::Decoded MultipartParser::finish() {
  if (failure() || state_ == State::epilogue) return std::nullopt;
  if (state_ == State::preamble) return fail(400, "the body does not have the boundary that its Content-Type names");
  if (state_ == State::boundary_line && line_.end_with({}).starts_with("--")) return std::nullopt;
  return fail(400, "the body ends before its closing boundary");
}

BodyDecoder::Decoded MultipartParser::read_content(std::string_view& input) {
  const std::string_view content = take_until_delimiter(input);
  const bool in_part = state_ == State::content;
  if (!content.empty()) return in_part ? event(MultipartEvent::Kind::content, content) : std::nullopt;
  if (matched_ < delimiter_.size()) return std::nullopt;
  state_ = State::boundary_line;
  head_size_ = 0;
  return in_part ? event(MultipartEvent::Kind::end) : std::nullopt;
}

/// Removes either some content, which it returns, or some of the delimiter.
std::string_view MultipartParser::take_until_delimiter(std::string_view& input) noexcept {
  const std::string_view delimiter = delimiter_;
  if (matched_ == 0) {
    const void* whole = memmem(input.data(), input.size(), delimiter.data(), delimiter.size());
    const std::size_t tail = input.size() - std::min(input.size(), delimiter.size() - 1);
    const std::size_t size = whole != nullptr ? static_cast<std::size_t>(static_cast<const char*>(whole) - input.data())
                                              : std::min(input.find(delimiter.front(), tail), input.size());
    if (size > 0) {
      input.remove_prefix(size);
      return {input.data() - size, size};
    }
  }
  for (; !input.empty() && matched_ < delimiter.size(); input.remove_prefix(1), ++matched_) {
    if (input.front() != delimiter[matched_]) {
      return delimiter.substr(0, std::exchange(matched_, 0)).substr(std::exchange(implied_, 0));
    }
  }
  return {};
}

BodyDecoder::Decoded MultipartParser::read_line(std::string_view& input) {
  const std::size_t offered = input.size();
  const std::string_view piece = take_until(input, '\n');
  head_size_ += offered - input.size();
  if (head_size_ > max_head_) return fail_as_too_large("the head of a part", max_head_);
  if (piece.size() == offered) {
    line_.add(piece);
    return std::nullopt;
  }
  std::string_view line = line_.end_with(piece);
  const bool ends_in_crlf = line.ends_with('\r');
  if (ends_in_crlf) line.remove_suffix(1);
  if (state_ == State::boundary_line) return end_boundary_line(line, ends_in_crlf);
  if (!line.empty()) return add_header(line);
  read_disposition(event_.head);
  state_ = State::content;
  expect_delimiter_at_once();
  return event(MultipartEvent::Kind::head);
}

BodyDecoder::Decoded MultipartParser::end_boundary_line(std::string_view rest, bool ends_in_crlf) {
  if (rest.starts_with("--")) {
    state_ = State::epilogue;
    return std::nullopt;
  }
  if (!trim(rest).empty()) return fail(400, "a boundary is followed by " + in_quotes(rest) + " and not a line end");
  if (parts_ == 0 && ends_in_crlf) delimiter_.insert(0, 1, '\r');
  if (++parts_ > max_parts_) return fail(413, "the body has more than " + std::to_string(max_parts_) + " parts");
  event_.head = {};
  state_ = State::headers;
  return std::nullopt;
}

BodyDecoder::Decoded MultipartParser::add_header(std::string_view line) {
  std::string_view value = line;
  const std::string_view name = take_until(value, ':');
  if (name.size() == line.size() || !is_token(name) || std::any_of(value.begin(), value.end(), is_control)) {
    return fail(400, present_part() + ": " + in_quotes(line) + " is not a header");
  }
  event_.head.headers.add(name, trim(value));
  return std::nullopt;
}

BodyDecoder::Decoded MultipartParser::event(MultipartEvent::Kind kind, std::string_view content) noexcept {
  event_.kind = kind;
  event_.content = content;
  return detail::Item::of(event_);
}

void MultipartParser::expect_delimiter_at_once() noexcept { matched_ = implied_ = delimiter_.find('-'); }

}  // namespace sluice::http
