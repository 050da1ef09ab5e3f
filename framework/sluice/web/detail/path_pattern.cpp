#include <sluice/web/detail/path_pattern.hpp>

#include <sluice/http/text.hpp>
#include <sluice/http/url.hpp>

#include <stdexcept>

namespace sluice::detail {

PathPattern::PathPattern(std::string_view pattern) {
  for (std::string_view rest = pattern, piece; !(piece = http::take_segment(rest)).empty();) {
    text_.append("/").append(piece);
    if (piece.find_first_of("{}?#") == std::string_view::npos) {
      segments_.push_back({Segment::Kind::literal, http::decode_path_segment(piece)});
      continue;
    }
    const std::string_view name = piece.substr(1, piece.size() - 2);
    if (!piece.starts_with('{') || !piece.ends_with('}') || !http::is_token(name)) {
      throw std::invalid_argument(http::in_quotes(piece) + " is neither plain text nor a whole {variable}");
    }
    if (variable(name, "")) throw std::invalid_argument("the variable " + http::in_quotes(name) + " appears twice");
    segments_.push_back({Segment::Kind::variable, std::string(name)});
  }
  if (text_.empty()) text_ = "/";
}

std::optional<std::string> PathPattern::variable(std::string_view name, std::string_view path) const {
  for (const Segment& segment : segments_) {
    const std::string_view value = http::take_segment(path);
    if (segment.kind == Segment::Kind::variable && segment.text == name) return http::decode_path_segment(value);
  }
  return std::nullopt;
}

}  // namespace sluice::detail
