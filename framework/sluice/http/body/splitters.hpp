#pragma once

#include <sluice/http/body/decoder.hpp>

#include <cstdint>

namespace sluice::http {

/// The element that both splitters give: one line or one JSON value, not yet parsed.
struct TextPiece {
  enum class Unit : std::uint8_t { line, element };

  /// As in `line 1` or `element [0]`.
  std::string name() const;

  std::string_view text;
  Unit unit;
  /// How many of that unit came before it.
  std::uint64_t index = 0;
};

/// Gives lines without their LF or CRLF, or the byte order mark. The last needs no line end.
class LineSplitter final : public BodyDecoder {
 public:
  enum class Blank : bool { keep, skip };

  LineSplitter(std::size_t max_line, Blank blank) noexcept : max_line_(max_line), blank_(blank) {}

  Decoded next(std::string_view& input) override;
  Decoded finish() override;
  std::size_t held() const noexcept override { return joiner_.size(); }

 private:
  Decoded end_line(std::string_view last_piece);
  std::nullopt_t refuse_long_line();

  const std::size_t max_line_;
  const Blank blank_;
  PieceJoiner joiner_;
  TextPiece line_{};
  std::uint64_t lines_ = 0;
};

/// Gives each element of a JSON array as soon as it closes. A body that is no array gives its top-level values.
/// It checks only what lies between elements; the rest is for whoever parses them.
class JsonSplitter final : public BodyDecoder {
 public:
  explicit JsonSplitter(std::size_t max_element) noexcept : max_element_(max_element) {}

  Decoded next(std::string_view& input) override;
  Decoded finish() override;
  std::size_t held() const noexcept override { return joiner_.size(); }

 private:
  enum class State : std::uint8_t { start, array_opened, before_value, in_value, after_value, array_closed };

  /// Acts on a byte outside any element, and returns whether that used it up.
  bool take_punctuation(char c);
  /// How much of `input` belongs to the present element. Leaves `in_value` if it ends there.
  std::size_t scan_value(std::string_view input) noexcept;
  /// Passes the next quote, and leaves the string unless it is escaped. `input` is not empty.
  std::size_t scan_string(std::string_view input) noexcept;
  Decoded end_value(std::string_view last_piece);
  std::string present_element() const;

  const std::size_t max_element_;
  PieceJoiner joiner_;
  TextPiece element_{};
  std::uint64_t elements_ = 0;
  std::size_t depth_ = 0;
  std::size_t mark_bytes_ = 0;
  State state_ = State::start;
  bool is_array_ = false;
  bool is_bare_value_ = false;
  bool in_string_ = false;
  bool escaped_ = false;
};

}  // namespace sluice::http
