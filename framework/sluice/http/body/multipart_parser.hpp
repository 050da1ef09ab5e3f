#pragma once

#include <sluice/http/body/decoder.hpp>
#include <sluice/http/headers.hpp>
#include <sluice/http/limits.hpp>

#include <cstdint>

namespace sluice::http {

/// What comes before a part's content.
struct PartHead {
  /// `text/plain` if the part does not say.
  std::string_view content_type() const noexcept { return headers.view().find("content-type").value_or("text/plain"); }

  HttpHeaders headers;
  std::string name;
  /// Without any folders. It is never `.` or `..`, and has no control characters.
  std::optional<std::string> filename;
};

/// The element that MultipartParser gives. A part is a head, any number of pieces of content, and an end.
struct MultipartEvent {
  enum class Kind : std::uint8_t { head, content, end };

  Kind kind;
  PartHead head;
  std::string_view content;
};

/// Reads a multipart body (RFC 2046 and 7578), and keeps none of its content.
/// Lines end in CRLF, or in LF throughout if the first boundary line does.
class MultipartParser final : public BodyDecoder {
 public:
  /// It has failed already if `content_type` has no usable boundary.
  MultipartParser(std::string_view content_type, const Limits& limits);

  Decoded next(std::string_view& input) override;
  Decoded finish() override;
  std::size_t held() const noexcept override { return line_.size() + event_.head.headers.view().lines().size(); }

 private:
  enum class State : std::uint8_t { preamble, boundary_line, headers, content, epilogue };

  Decoded read_content(std::string_view& input);
  std::string_view take_until_delimiter(std::string_view& input) noexcept;
  Decoded read_line(std::string_view& input);
  Decoded end_boundary_line(std::string_view rest, bool ends_in_crlf);
  Decoded add_header(std::string_view line);
  Decoded event(MultipartEvent::Kind kind, std::string_view content = {}) noexcept;
  void expect_delimiter_at_once() noexcept;
  std::string present_part() const { return "part " + std::to_string(parts_); }

  const std::size_t max_parts_;
  const std::size_t max_head_;
  /// A line end, two hyphens and the boundary. Its first byte appears nowhere else in it.
  std::string delimiter_;
  /// How much of the delimiter the input so far ends with.
  std::size_t matched_ = 0;
  /// How much of that was not content: the line end that came before any.
  std::size_t implied_ = 0;
  PieceJoiner line_;
  std::size_t head_size_ = 0;
  std::size_t parts_ = 0;
  MultipartEvent event_{};
  State state_ = State::preamble;
};

}  // namespace sluice::http
