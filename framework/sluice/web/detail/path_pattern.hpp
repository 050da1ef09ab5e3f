#pragma once

#include <sluice/web/detail/regex.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sluice::detail {

/// A route's path, such as `/items/{id}`. Empty segments do not count, here or in a request.
class PathPattern {
 public:
  struct Segment {
    /// From the most specific to the least: `a`, `{a:regex}`, `{a}` or `*`, `{*a}`, `**`.
    enum class Kind { literal, regex, variable, rest, anything };

    bool takes_the_rest() const noexcept { return kind == Kind::rest || kind == Kind::anything; }

    Kind kind;
    /// The decoded literal, or the variable's name; empty for a wildcard.
    std::string text;
    std::optional<Regex> regex;
  };

  PathPattern() = default;
  /// Throws std::invalid_argument.
  explicit PathPattern(std::string_view pattern);

  const std::vector<Segment>& segments() const noexcept { return segments_; }
  /// With one slash before each segment and none after.
  const std::string& text() const noexcept { return text_; }

  bool matches(std::string_view path) const;
  bool has_variable(std::string_view name) const;

  /// The decoded value that a matching `path` gives the variable. Nothing if the pattern has no such variable.
  std::optional<std::string> variable(std::string_view name, std::string_view path) const;
  /// The same as a view: of `path`, or of `storage` if it had to be decoded.
  std::optional<std::string_view> variable(std::string_view name, std::string_view path, std::string& storage) const;

 private:
  std::vector<Segment> segments_;
  std::string text_;
};

/// A decoded segment: itself if it has no escape, or else a view of `storage`.
std::string_view decoded_segment(std::string_view segment, std::string& storage);

/// Whether `{*rest}` may take this: joined by slashes, its decoded segments stay the same segments and go only down.
bool is_plain_descent(std::string_view path);

}  // namespace sluice::detail
