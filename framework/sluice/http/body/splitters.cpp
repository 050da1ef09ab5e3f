#include <sluice/http/body/splitters.hpp>

#include <sluice/http/text.hpp>

#include <algorithm>
#include <array>

namespace sluice::http {
namespace {

constexpr bool is_json_space(char c) noexcept { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

}  // namespace

std::string TextPiece::name() const {
  return unit == Unit::line ? "line " + std::to_string(index + 1) : "element [" + std::to_string(index) + "]";
}

BodyDecoder::Decoded LineSplitter::next(std::string_view& input) {
  // Neither the mark nor a CR counts towards the limit.
  constexpr std::size_t uncounted = byte_order_mark.size() + 1;
  while (!input.empty() && !failure()) {
    const std::size_t offered = input.size();
    const std::string_view piece = take_until(input, '\n');
    const std::size_t size = joiner_.size() + piece.size();
    if (size > uncounted && size - uncounted > max_line_) return refuse_long_line();
    if (piece.size() == offered) {
      joiner_.add(piece);
    } else if (const Decoded line = end_line(piece)) {
      return line;
    }
  }
  return std::nullopt;
}

BodyDecoder::Decoded LineSplitter::finish() { return joiner_.size() > 0 ? end_line({}) : std::nullopt; }

BodyDecoder::Decoded LineSplitter::end_line(std::string_view last_piece) {
  std::string_view text = joiner_.end_with(last_piece);
  if (lines_ == 0 && text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  if (text.ends_with('\r')) text.remove_suffix(1);
  if (text.size() > max_line_) return refuse_long_line();
  line_ = {text, TextPiece::Unit::line, lines_++};
  if (blank_ == Blank::skip && std::all_of(text.begin(), text.end(), is_json_space)) return std::nullopt;
  return detail::Item::of(line_);
}

std::nullopt_t LineSplitter::refuse_long_line() {
  return fail_as_too_large(TextPiece{{}, TextPiece::Unit::line, lines_}.name(), max_line_);
}

BodyDecoder::Decoded JsonSplitter::next(std::string_view& input) {
  while (!input.empty() && state_ != State::in_value) {
    if (take_punctuation(input.front())) input.remove_prefix(1);
    if (failure()) return std::nullopt;
  }
  if (input.empty()) return std::nullopt;
  const std::string_view piece = input.substr(0, scan_value(input));
  input.remove_prefix(piece.size());
  if (joiner_.size() + piece.size() > max_element_) return fail_as_too_large(present_element(), max_element_);
  if (state_ != State::in_value) return end_value(piece);
  joiner_.add(piece);
  return std::nullopt;
}

BodyDecoder::Decoded JsonSplitter::finish() {
  if (state_ == State::start) return fail(400, "the body is missing: expected a JSON array");
  if (!is_array_) return state_ == State::in_value ? end_value({}) : std::nullopt;
  if (state_ == State::in_value) return fail(400, "the body ends inside " + present_element());
  if (state_ != State::array_closed) return fail(400, "the body ends before the array's closing ]");
  return std::nullopt;
}

bool JsonSplitter::take_punctuation(char c) {
  if (state_ == State::start && mark_bytes_ < byte_order_mark.size()) {
    if (c == byte_order_mark[mark_bytes_]) {
      ++mark_bytes_;
      return true;
    }
    if (std::exchange(mark_bytes_, byte_order_mark.size()) > 0) fail(400, "the body is not UTF-8");
  }
  if (is_json_space(c)) return true;
  if (state_ == State::start && c == '[') {
    is_array_ = true;
    state_ = State::array_opened;
  } else if (state_ == State::array_closed) {
    fail(400, "there is more after the array's closing ]");
  } else if (c == ']' && (state_ == State::array_opened || state_ == State::after_value)) {
    state_ = State::array_closed;
  } else if (state_ == State::after_value) {
    if (c != ',') fail(400, "expected , or ] after " + element_.name());
    state_ = State::before_value;
  } else if (c == ',' || c == ']') {
    fail(400, present_element() + ": expected a value, not " + c);
  } else if (is_array_ && c == byte_order_mark.front()) {
    // Whoever parses the element would skip a mark, as at the start of a document.
    fail(400, present_element() + ": expected a value");
  } else {
    state_ = State::in_value;
    is_bare_value_ = c != '{' && c != '[' && c != '"';
    return false;
  }
  return true;
}

std::size_t JsonSplitter::scan_value(std::string_view input) noexcept {
  const auto ends_after = [this](std::size_t size) {
    state_ = is_array_ ? State::after_value : State::before_value;
    return size;
  };
  if (is_bare_value_) {
    const std::size_t end = input.find_first_of(" \n\r\t,]");
    return end == std::string_view::npos ? input.size() : ends_after(end);
  }
  static constexpr auto is_structural = [] {
    std::array<bool, 256> members{};
    for (const char c : std::string_view("\"{}[]")) members[static_cast<unsigned char>(c)] = true;
    return members;
  }();
  for (std::size_t at = 0; at < input.size();) {
    if (in_string_) {
      at += scan_string(input.substr(at));
    } else {
      while (at + 1 < input.size() && !is_structural[static_cast<unsigned char>(input[at])]) ++at;
      const char c = input[at++];
      in_string_ = c == '"';
      if (c == '{' || c == '[') ++depth_;
      if (c == '}' || c == ']') --depth_;
    }
    if (depth_ == 0 && !in_string_) return ends_after(at);
  }
  return input.size();
}

std::size_t JsonSplitter::scan_string(std::string_view input) noexcept {
  const std::size_t start = std::exchange(escaped_, false) ? 1 : 0;
  const std::size_t quote = std::min(input.find('"', start), input.size());
  std::size_t backslashes = 0;
  while (quote - backslashes > start && input[quote - backslashes - 1] == '\\') ++backslashes;
  if (quote == input.size()) {
    escaped_ = backslashes % 2 == 1;
    return quote;
  }
  in_string_ = backslashes % 2 == 1;
  return quote + 1;
}

BodyDecoder::Decoded JsonSplitter::end_value(std::string_view last_piece) {
  element_ = {joiner_.end_with(last_piece), TextPiece::Unit::element, elements_++};
  return detail::Item::of(element_);
}

std::string JsonSplitter::present_element() const { return TextPiece{{}, TextPiece::Unit::element, elements_}.name(); }

}  // namespace sluice::http
