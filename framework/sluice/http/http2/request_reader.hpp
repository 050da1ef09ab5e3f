#pragma once

#include <sluice/http/detail/refusal.hpp>
#include <sluice/http/http2/head_size.hpp>
#include <sluice/http/limits.hpp>
#include <sluice/http/message.hpp>

namespace sluice::http::http2 {

/// Makes the head that HTTP/1.1 would have given out of a request's fields, whose syntax nghttp2 has checked.
class RequestReader {
 public:
  void add(std::string_view name, std::string_view value, const Limits& limits);
  /// After the last field.
  std::optional<Refusal> finish(const Limits& limits);

  RequestHead head{.body_size = std::nullopt};
  HeadSize size;
  bool expects_continue = false;
  bool has_bad_field = false;

 private:
  RequestHead::Part append(std::string_view text);
  RequestHead::Part append_field(std::string_view name, std::string_view value);

  /// Browsers send each cookie as a field of its own.
  std::string cookies_;
  RequestHead::Part target_;
  RequestHead::Part authority_;
  std::uint8_t hosts_ = 0;
  bool expects_something_else_ = false;
  bool target_is_too_long_ = false;
};

}  // namespace sluice::http::http2
