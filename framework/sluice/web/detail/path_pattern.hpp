#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sluice::detail {

/// A route's path, such as `/items/{id}`. Empty segments do not count, here or in a request.
class PathPattern {
 public:
  struct Segment {
    enum class Kind { literal, variable };

    Kind kind;
    /// The decoded literal, or the variable's name.
    std::string text;
  };

  PathPattern() = default;
  /// Throws std::invalid_argument.
  explicit PathPattern(std::string_view pattern);

  const std::vector<Segment>& segments() const noexcept { return segments_; }
  /// With one slash before each segment and none after.
  const std::string& text() const noexcept { return text_; }

  /// The decoded value that a matching `path` gives the variable. Nothing if the pattern has no such variable.
  std::optional<std::string> variable(std::string_view name, std::string_view path) const;

 private:
  std::vector<Segment> segments_;
  std::string text_;
};

}  // namespace sluice::detail
