#pragma once

#include <cstddef>
#include <string_view>

namespace bench {

/// Compares a body, arriving in pieces of any size, with the expected bytes. A difference throws `runtime_error`.
class BodyCheck {
 public:
  /// `expected` must outlive the check. An event stream may also hold comment frames between the expected ones.
  BodyCheck(std::string_view expected, bool event_stream) : expected_(expected), event_stream_(event_stream) {}

  void feed(std::string_view piece);

  /// Requires that the whole body has arrived, and starts over for the next one.
  void finish();

  /// The part of the expected body that has arrived.
  std::string_view matched() const { return expected_.substr(0, matched_); }

 private:
  enum class Place { expected_text, comment_line, after_comment_line };

  std::string_view match(std::string_view piece);
  std::string_view skip_comment(std::string_view piece);
  [[noreturn]] void refuse(std::string_view found) const;

  std::string_view expected_;
  bool event_stream_;
  std::size_t matched_ = 0;
  Place place_ = Place::expected_text;
};

}  // namespace bench
