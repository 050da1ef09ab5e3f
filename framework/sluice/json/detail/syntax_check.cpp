#include <sluice/json/detail/syntax_check.hpp>

#include <charconv>
#include <cstdint>
#include <utility>

#include <sluice/json/detail/spelling.hpp>
#include <sluice/json/utf8.hpp>

namespace sluice::json::detail {
namespace {

template <class Number>
bool fits_in(std::string_view text) {
  Number number{};
  return std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc();
}

/// Each rule consumes what it matches, or returns false with the position at the fault.
class SyntaxChecker {
 public:
  SyntaxChecker(std::string_view text, std::size_t max_depth) : text_(text), max_depth_(max_depth) {}

  SyntaxReport run() && {
    if (!document()) return {std::string("invalid JSON at ").append(place()).append(": ").append(reason_), {}};
    if (copied_ != 0) rewritten_.append(text_.substr(copied_));
    return {{}, std::move(rewritten_)};
  }

 private:
  bool document() {
    const std::string_view start = text_.substr(0, 2);
    if (start == "\xFF\xFE" || start == "\xFE\xFF" || (start.size() == 2 && (start[0] == 0) != (start[1] == 0))) {
      return fail("expected UTF-8, but this looks like UTF-16");
    }
    skip_space();
    if (at_end()) return fail("the document is empty");
    if (!value(0)) return false;
    return at_end() || expected("the end of the document");
  }

  bool value(std::size_t depth) {
    bool matched = true;
    if (peek() == '[' || peek() == '{') {
      matched = container(depth + 1);
    } else if (peek() == '"') {
      matched = string();
    } else if (peek() == '-' || is_digit(peek())) {
      matched = number();
    } else if (!skip("true") && !skip("false") && !skip("null")) {
      matched = expected("a value");
    }
    if (matched) skip_space();
    return matched;
  }

  bool container(std::size_t depth) {
    if (depth > max_depth_)
      return fail(std::string("nested deeper than ").append(std::to_string(max_depth_)).append(" levels"));
    const bool is_object = text_[at_++] == '{';
    const std::string_view close = is_object ? "}" : "]";
    skip_space();
    if (skip(close)) return true;
    while ((!is_object || key()) && value(depth)) {
      if (skip(close)) return true;
      if (!skip(",")) return expected(is_object ? "',' or '}'" : "',' or ']'");
      skip_space();
      if (peek() == close[0]) return fail("a comma cannot come before a closing bracket");
    }
    return false;
  }

  bool key() {
    if (peek() != '"') return expected("a member name in double quotes");
    if (!string()) return false;
    skip_space();
    if (!skip(":")) return expected("':'");
    skip_space();
    return true;
  }

  bool string() {
    ++at_;
    while (!skip("\"")) {
      if (at_end()) return expected("a closing quote");
      if (static_cast<unsigned char>(peek()) < ' ')
        return fail("a line break or control character in a string must be escaped");
      if (peek() == '\\') {
        if (!escape()) return false;
        continue;
      }
      const Utf8Sequence character = first_utf8_sequence(text_.substr(at_));
      if (!character.valid) return fail("the text is not valid UTF-8");
      at_ += character.size;
    }
    return true;
  }

  bool escape() {
    if (!skip("\\u")) {
      ++at_;
      if (!std::string_view("\"\\/bfnrt").contains(peek())) {
        return expected("an escape such as \\n or \\\\ after the backslash");
      }
      ++at_;
      return true;
    }
    const std::size_t start = at_ - 2;
    unsigned unit = 0;
    if (!code_unit(unit)) return expected("four hexadecimal digits after \\u");
    if (unit < 0xD800 || unit > 0xDFFF) return true;
    if (unit < 0xDC00 && skip("\\u") && code_unit(unit) && unit >= 0xDC00 && unit <= 0xDFFF) return true;
    at_ = start;
    return fail("half of a surrogate pair is missing");
  }

  bool code_unit(unsigned& unit) {
    const std::string_view hex = text_.substr(at_, 4);
    if (std::from_chars(hex.data(), hex.data() + hex.size(), unit, 16).ptr - hex.data() != 4) return false;
    at_ += 4;
    return true;
  }

  bool number() {
    const std::size_t start = at_;
    skip("-");
    if (skip("0")) {
      if (is_digit(peek())) return fail("a number cannot have a leading zero");
    } else if (!digits()) {
      return false;
    }
    const std::size_t integer_end = at_;
    if (skip(".") && !digits()) return false;
    bool scaled_down = false;
    if (skip("e") || skip("E")) {
      scaled_down = !skip("+") && skip("-");
      if (!digits()) return false;
    }

    const std::string_view token = text_.substr(start, at_ - start);
    if (at_ == integer_end && (fits_in<std::int64_t>(token) || fits_in<std::uint64_t>(token))) return true;
    if (!scaled_down && !fits_in<double>(token)) {
      at_ = start;
      return fail("the number is out of range");
    }
    if (at_ == integer_end) {
      rewritten_.append(text_.substr(copied_, at_ - copied_)).append(".0");
      copied_ = at_;
    }
    return true;
  }

  bool digits() {
    if (!is_digit(peek())) return expected("a digit");
    while (is_digit(peek())) ++at_;
    return true;
  }

  bool at_end() const { return at_ == text_.size(); }
  char peek() const { return at_end() ? '\0' : text_[at_]; }

  bool skip(std::string_view word) {
    if (peek() != word[0] || !text_.substr(at_).starts_with(word)) return false;
    at_ += word.size();
    return true;
  }

  void skip_space() {
    while (peek() == ' ' || peek() == '\n' || peek() == '\r' || peek() == '\t') ++at_;
  }

  bool fail(std::string reason) {
    reason_ = std::move(reason);
    return false;
  }

  bool expected(std::string_view what) {
    return fail(std::string("expected ").append(what).append(", found ").append(found()));
  }

  std::string found() const {
    const std::string_view rest = text_.substr(at_);
    if (rest.empty()) return "the end of the document";
    if (rest.starts_with("//") || rest.starts_with("/*")) return "a comment";
    if (rest.starts_with('\'')) return "a single quote";
    if (rest.starts_with("\xC2\xA0")) return "a no-break space";
    if (static_cast<unsigned char>(rest[0]) < ' ' || rest[0] == '\x7F') return "a control character";
    const Utf8Sequence first = first_utf8_sequence(rest);
    if (!first.valid) return "a byte that is not UTF-8";

    constexpr std::size_t longest_word = 16;
    const auto in_word = [&](std::size_t i) {
      return i < rest.size() && is_identifier_byte(rest[i]) && (rest[i] & 0x80) == 0;
    };
    std::size_t size = first.size;
    while (size < longest_word && in_word(0) && in_word(size)) ++size;
    return std::string("'").append(rest.substr(0, size)).append("'");
  }

  /// Columns count characters, as editors do.
  std::string place() const {
    std::size_t line = 1;
    std::size_t column = 1;
    for (const char c : text_.substr(0, at_)) {
      if (c == '\n') {
        ++line;
        column = 1;
      } else if ((c & 0xC0) != 0x80) {
        ++column;
      }
    }
    return std::string("line ").append(std::to_string(line)).append(", column ").append(std::to_string(column));
  }

  std::string_view text_;
  std::size_t max_depth_;
  std::size_t at_ = 0;
  std::string reason_;
  std::string rewritten_;
  std::size_t copied_ = 0;  // how much of the text is in `rewritten_`
};

}  // namespace

SyntaxReport check_syntax(std::string_view text, std::size_t max_depth) { return SyntaxChecker(text, max_depth).run(); }

}  // namespace sluice::json::detail
