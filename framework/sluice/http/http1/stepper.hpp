#pragma once

#include <sluice/http/http1/parse_step.hpp>

#include <llhttp.h>

#include <algorithm>
#include <string_view>

namespace sluice::http {

/// llhttp for one message, paused at each step. For the parsers' source files only.
class Stepper {
 public:
  explicit Stepper(llhttp_type_t type) noexcept
      : parser(type == HTTP_REQUEST ? fresh_for_request : fresh_for_response) {
    parser.data = this;
  }
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;

  /// Runs up to the next pause, and removes what was consumed from `input`.
  ParseStep run(std::string_view& input, std::size_t at_most) noexcept {
    step_ = ParseStep::need_more;
    body = {};
    const char* start = input.empty() ? "" : input.data();
    std::size_t consumed = std::min(input.size(), at_most);
    const llhttp_errno_t result = llhttp_execute(&parser, start, consumed);
    if (result == HPE_PAUSED) {
      consumed = static_cast<std::size_t>(llhttp_get_error_pos(&parser) - start);
      llhttp_resume(&parser);
    } else if (result != HPE_OK) {
      return ParseStep::refused;
    }
    input.remove_prefix(consumed);
    return step_;
  }

  const char* fault() const noexcept { return llhttp_get_error_reason(&parser); }

  llhttp_t parser;
  /// What the last step found.
  std::string_view body;

 private:
  static int pause_at(llhttp_t* parser, ParseStep step) {
    static_cast<Stepper*>(parser->data)->step_ = step;
    return HPE_PAUSED;
  }

  static llhttp_settings_t make_callbacks() noexcept {
    llhttp_settings_t settings;
    llhttp_settings_init(&settings);
    settings.on_headers_complete = [](llhttp_t* parser) { return pause_at(parser, ParseStep::head); };
    settings.on_message_complete = [](llhttp_t* parser) { return pause_at(parser, ParseStep::end); };
    settings.on_body = [](llhttp_t* parser, const char* bytes, std::size_t size) {
      if (size == 0) return 0;
      static_cast<Stepper*>(parser->data)->body = {bytes, size};
      return pause_at(parser, ParseStep::body);
    };
    return settings;
  }

  static llhttp_t make_parser(llhttp_type_t type) noexcept {
    llhttp_t fresh;
    llhttp_init(&fresh, type, &callbacks);
    return fresh;
  }

  static inline const llhttp_settings_t callbacks = make_callbacks();
  // Copying one is several times faster than `llhttp_init`.
  static inline const llhttp_t fresh_for_request = make_parser(HTTP_REQUEST);
  static inline const llhttp_t fresh_for_response = make_parser(HTTP_RESPONSE);

  ParseStep step_ = ParseStep::need_more;
};

}  // namespace sluice::http
