#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sluice::redis {

/// What Redis answered.
class Reply {
 public:
  /// A status such as `OK` is a string. An error is a Reply only inside an array, such as a transaction's.
  enum class Kind : std::uint8_t { nil, integer, string, array, error };

  Reply() noexcept = default;
  explicit Reply(std::int64_t integer) noexcept : kind_(Kind::integer), integer_(integer) {}
  explicit Reply(std::string text, Kind kind = Kind::string) noexcept : kind_(kind), text_(std::move(text)) {}
  explicit Reply(std::vector<Reply> elements) noexcept : kind_(Kind::array), elements_(std::move(elements)) {}

  Kind kind() const noexcept { return kind_; }
  bool is_nil() const noexcept { return kind_ == Kind::nil; }

  // These throw CommandError for an error, and ReplyTypeError for any other kind that they cannot read.

  /// Also reads a string that holds one, as GET gives for a counter.
  std::int64_t as_integer() const;
  /// Reads an integer, or a string that holds a number, such as a score.
  double as_double() const;
  const std::string& as_string() const&;
  std::string as_string() &&;
  const std::vector<Reply>& as_array() const&;
  std::vector<Reply> as_array() &&;
  const Reply& operator[](std::size_t index) const;

  /// The message of an error; empty for any other kind.
  std::string error() const { return kind_ == Kind::error ? text_ : std::string(); }

 private:
  void require(Kind wanted) const;

  Kind kind_ = Kind::nil;
  std::int64_t integer_ = 0;
  std::string text_;
  std::vector<Reply> elements_;
};

}  // namespace sluice::redis
