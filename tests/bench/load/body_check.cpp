#include "body_check.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace bench {

void BodyCheck::feed(std::string_view piece) {
  while (!piece.empty()) piece = place_ == Place::expected_text ? match(piece) : skip_comment(piece);
}

void BodyCheck::finish() {
  if (matched_ != expected_.size() || place_ != Place::expected_text) refuse("");
  matched_ = 0;
}

std::string_view BodyCheck::match(std::string_view piece) {
  const std::string_view wanted = expected_.substr(matched_);
  if (wanted.starts_with(piece)) {
    matched_ += piece.size();
    return {};
  }
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(piece, wanted).in1 - piece.begin());
  matched_ += same;
  piece.remove_prefix(same);
  const bool between_frames = matched_ == 0 || matched().ends_with("\n\n");
  if (!event_stream_ || !between_frames || piece.front() != ':') refuse(piece);
  place_ = Place::comment_line;
  return piece;
}

std::string_view BodyCheck::skip_comment(std::string_view piece) {
  const char next = piece.front();
  if (place_ == Place::comment_line) {
    if (next == '\n') place_ = Place::after_comment_line;
  } else if (next == '\n') {
    place_ = Place::expected_text;
  } else if (next == ':') {
    place_ = Place::comment_line;
  } else {
    refuse(piece);
  }
  return piece.substr(1);
}

void BodyCheck::refuse(std::string_view found) const {
  const auto excerpt = [](std::string_view text) {
    return text.empty() ? std::string("the end") : '`' + std::string(text.substr(0, 60)) + '`';
  };
  throw std::runtime_error("at byte " + std::to_string(matched_) + " of a body, expected " +
                           excerpt(expected_.substr(matched_)) + " but found " + excerpt(found));
}

}  // namespace bench
