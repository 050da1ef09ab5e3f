#include <sluice/web/detail/path_pattern.hpp>

#include <sluice/http/text.hpp>
#include <sluice/http/url.hpp>

#include <stdexcept>

namespace sluice::detail {
namespace {

using SegmentKind = PathPattern::Segment::Kind;

/// Like `take_segment`, but a slash between braces belongs to a regular expression.
std::string_view take_pattern_piece(std::string_view& pattern) {
  while (pattern.starts_with('/')) pattern.remove_prefix(1);
  std::size_t end = 0;
  for (int depth = 0; end < pattern.size() && (depth > 0 || pattern[end] != '/'); ++end) {
    if (pattern[end] == '{') ++depth;
    if (pattern[end] == '}') --depth;
    if (pattern[end] == '\\' && depth > 0) ++end;
  }
  const std::string_view piece = pattern.substr(0, end);
  pattern.remove_prefix(piece.size());
  return piece;
}

PathPattern::Segment parse_pattern_piece(std::string_view piece) {
  if (piece == "*") return {SegmentKind::variable};
  if (piece == "**") return {SegmentKind::anything};
  if (piece.find_first_of("{}?#*") == std::string_view::npos) {
    return {SegmentKind::literal, http::decode_path_segment(piece)};
  }
  if (piece.starts_with('{') && piece.ends_with('}')) {
    std::string_view inside = piece.substr(1, piece.size() - 2);
    const bool is_rest = inside.starts_with('*');
    const bool has_regex = !is_rest && inside.contains(':');
    const std::string name(is_rest ? inside.substr(1) : http::take_until(inside, ':'));
    if (http::is_token(name) && !has_regex) return {is_rest ? SegmentKind::rest : SegmentKind::variable, name};
    if (http::is_token(name) && !inside.empty()) return {SegmentKind::regex, name, Regex(inside)};
  }
  throw std::invalid_argument(http::in_quotes(piece) +
                              " is neither plain text nor a whole {variable}, {variable:regex}, {*rest}, * or **");
}

std::string_view decoded_rest(std::string_view path, std::string& storage) {
  storage.clear();
  for (std::string_view segment; !(segment = http::take_segment(path)).empty();) {
    storage.append(storage.empty() ? "" : "/").append(http::decode_path_segment(segment));
  }
  return storage;
}

}  // namespace

std::string_view decoded_segment(std::string_view segment, std::string& storage) {
  if (!segment.contains('%')) return segment;
  return storage = http::decode_path_segment(segment);
}

bool is_plain_descent(std::string_view path) {
  constexpr std::string_view separators("/\\\0", 3);
  std::string storage;
  for (std::string_view segment; !(segment = http::take_segment(path)).empty();) {
    const std::string_view name = decoded_segment(segment, storage);
    if (name == "." || name == ".." || name.find_first_of(separators) != std::string_view::npos) return false;
  }
  return true;
}

PathPattern::PathPattern(std::string_view pattern) {
  for (std::string_view piece; !(piece = take_pattern_piece(pattern)).empty();) {
    if (!segments_.empty() && segments_.back().takes_the_rest()) {
      throw std::invalid_argument("nothing can follow {*rest} or **, but " + http::in_quotes(piece) + " does");
    }
    Segment segment = parse_pattern_piece(piece);
    if (segment.kind != SegmentKind::literal && has_variable(segment.text)) {
      throw std::invalid_argument("the variable " + http::in_quotes(segment.text) + " appears twice");
    }
    segments_.push_back(std::move(segment));
    text_.append("/").append(piece);
  }
  if (text_.empty()) text_.push_back('/');
}

bool PathPattern::matches(std::string_view path) const {
  std::string storage;
  for (const Segment& segment : segments_) {
    if (segment.takes_the_rest()) return segment.kind == SegmentKind::anything || is_plain_descent(path);
    const std::string_view value = decoded_segment(http::take_segment(path), storage);
    if (value.empty() || (segment.kind == SegmentKind::literal && value != segment.text)) return false;
    if (segment.regex && !segment.regex->matches_whole(value)) return false;
  }
  return http::take_segment(path).empty();
}

bool PathPattern::has_variable(std::string_view name) const { return !name.empty() && variable(name, ""); }

std::optional<std::string> PathPattern::variable(std::string_view name, std::string_view path) const {
  std::string storage;
  const std::optional<std::string_view> value = variable(name, path, storage);
  return value ? std::optional<std::string>(*value) : std::nullopt;
}

std::optional<std::string_view> PathPattern::variable(std::string_view name, std::string_view path,
                                                      std::string& storage) const {
  for (const Segment& segment : segments_) {
    if (segment.kind != SegmentKind::literal && segment.text == name) {
      return segment.takes_the_rest() ? decoded_rest(path, storage)
                                      : decoded_segment(http::take_segment(path), storage);
    }
    http::take_segment(path);
  }
  return std::nullopt;
}

}  // namespace sluice::detail
