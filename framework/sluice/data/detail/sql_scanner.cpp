#include <sluice/data/detail/sql_scanner.hpp>

#include <sluice/data/detail/ascii.hpp>
#include <sluice/json/detail/spelling.hpp>

#include <utility>

namespace sluice::data::detail {
namespace {

using json::detail::is_digit;
using json::detail::is_identifier_byte;

bool is_name_byte(char c) noexcept { return c != '$' && is_identifier_byte(c); }
bool starts_name(char c) noexcept { return is_name_byte(c) && !is_digit(c); }

class SqlScanner {
 public:
  SqlScanner(std::string_view sql, Engine engine) noexcept : sql_(sql), is_postgres_(engine == Engine::postgres) {}

  ScannedSql scan() && {
    while (at_ < sql_.size()) token();
    return std::move(found_);
  }

 private:
  char peek() const noexcept { return at_ < sql_.size() ? sql_[at_] : '\0'; }

  bool skip(std::string_view text) noexcept {
    if (!sql_.substr(at_).starts_with(text)) return false;
    at_ += text.size();
    return true;
  }

  void skip_past(std::string_view end) noexcept {
    while (at_ < sql_.size() && !skip(end)) ++at_;
  }

  std::string_view take_while(bool (*belongs)(char) noexcept) noexcept {
    const std::size_t start = at_;
    while (belongs(peek())) ++at_;
    return sql_.substr(start, at_ - start);
  }

  void token() {
    // SQLite takes a byte order mark for a space.
    if (!is_postgres_ && skip("\xEF\xBB\xBF")) return;
    if (is_name_byte(peek())) return word();
    const char first = sql_[at_++];
    if (white_space.contains(first)) return;
    if (first == '-' && skip("-")) return line_comment();
    if (first == '/' && skip("*")) return block_comment();
    symbol(first);
  }

  void symbol(char first) {
    const bool follows_operand = std::exchange(after_operand_, first == ')' || first == ']' || first == '"');
    if (first == ';') {
      wants_verb_ = true;
    } else if (first == ':') {
      colon(follows_operand);
    } else if (first == '\'' || first == '"' || (first == '`' && !is_postgres_)) {
      // A doubled quote reads as two quoted pieces side by side.
      skip_past({&first, 1});
    } else if (!is_postgres_) {
      if (first == '[') skip_past("]");
      found_.has_native_parameter |= first == '?' || first == '$' || first == '@' || first == '#';
    } else if (first == '$') {
      dollar();
    } else if (first == '[') {
      ++open_brackets_;
    } else if (first == ']' && open_brackets_ > 0) {
      --open_brackets_;
    }
  }

  void word() {
    const std::string_view text = take_while(is_digit(peek()) ? is_name_byte : is_identifier_byte);
    std::string lower = lower_case(text);
    const bool is_lock = is_any_of(last_word_, {"for", "key"}) && is_any_of(lower, {"update", "share"});
    found_.has_lock |= is_lock;
    found_.has_write |= !is_lock && is_any_of(lower, {"insert", "update", "delete", "merge"});
    if (std::exchange(wants_verb_, false)) {
      const bool closes_body = lower == "end" && std::exchange(in_function_body_, false);
      if (!closes_body) found_.verbs.push_back(lower);
    }
    in_function_body_ |= is_postgres_ && lower == "atomic" && last_word_ == "begin";
    last_word_ = std::move(lower);
    if (is_postgres_ && (text == "E" || text == "e") && skip("'")) escaped_string();
    // Between brackets a colon after a word starts a slice's end, unless spaces show that the word is a keyword.
    after_operand_ = peek() == ':' || is_digit(text.front());
  }

  void colon(bool follows_operand) {
    if (!is_postgres_ && is_identifier_byte(peek()) && !starts_name(peek())) found_.has_native_parameter = true;
    if (skip(":") || !starts_name(peek()) || (open_brackets_ > 0 && follows_operand)) return;
    if (std::exchange(wants_verb_, false)) found_.verbs.emplace_back();
    const std::size_t offset = at_ - 1;
    found_.parameters.push_back({offset, take_while(is_name_byte)});
    after_operand_ = true;
  }

  void dollar() {
    if (is_digit(peek())) {
      found_.has_native_parameter = true;
      return;
    }
    const std::size_t start = at_ - 1;
    take_while(is_name_byte);
    if (skip("$")) skip_past(sql_.substr(start, at_ - start));
  }

  void escaped_string() noexcept {
    while (at_ < sql_.size()) {
      const char c = sql_[at_++];
      if (c == '\\' && at_ < sql_.size()) ++at_;
      if (c == '\'' && !skip("'")) return;
    }
  }

  void line_comment() noexcept { at_ = std::min(sql_.size(), sql_.find_first_of(is_postgres_ ? "\r\n" : "\n", at_)); }

  void block_comment() noexcept {
    for (std::size_t depth = 1; depth > 0 && at_ < sql_.size();) {
      if (skip("*/")) {
        --depth;
      } else if (is_postgres_ && skip("/*")) {
        ++depth;
      } else {
        ++at_;
      }
    }
  }

  const std::string_view sql_;
  const bool is_postgres_;
  std::size_t at_ = 0;
  std::size_t open_brackets_ = 0;
  bool wants_verb_ = true;
  bool after_operand_ = false;
  bool in_function_body_ = false;
  std::string last_word_;
  ScannedSql found_;
};

}  // namespace

ScannedSql scan_sql(std::string_view sql, Engine engine) { return SqlScanner(sql, engine).scan(); }

}  // namespace sluice::data::detail
