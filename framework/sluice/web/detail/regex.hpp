#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace sluice::detail {

/// A regular expression in RE2's syntax. Matching takes linear time and constant stack, on any thread.
class Regex {
 public:
  /// Throws std::invalid_argument.
  explicit Regex(std::string_view expression);

  bool matches_whole(std::string_view text) const;
  const std::string& text() const noexcept;
  /// The expression for a reader that would also take a partial match, as JSON Schema does.
  std::string anchored_text() const { return "^(?:" + text() + ")$"; }

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace sluice::detail
