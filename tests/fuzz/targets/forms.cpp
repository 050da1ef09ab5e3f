// Multipart bodies and forms. The input's first line is the Content-Type, and the rest is the body.
#include <fuzz/oracle.hpp>

#include <sluice/http/body/form_decoder.hpp>
#include <sluice/http/text.hpp>
#include <sluice/http/url.hpp>

#include <algorithm>

namespace fuzz::forms {
namespace {

using namespace sluice::http;
using sluice::Limits;

void check_filename(std::string_view name) {
  require(name != "." && name != ".." && name.find_first_of("/\\") == std::string_view::npos &&
              std::none_of(name.begin(), name.end(), is_control),
          "a file name has no folder or control character");
}

/// Content is left bare, since where its pieces end means nothing.
std::string describe_event(sluice::detail::Item item) {
  const MultipartEvent& event = item.as<MultipartEvent>();
  if (event.kind == MultipartEvent::Kind::content) return std::string(event.content);
  if (event.kind == MultipartEvent::Kind::end) return "<end>";
  check_filename(event.head.filename.value_or(""));
  return "<part " + counted(event.head.name) + counted(event.head.filename.value_or("/")) +
         counted(event.head.headers.view().lines()) + '>';
}

std::string describe_form(const sluice::FormData& form) {
  std::string text;
  for (const auto& [name, value] : form.fields) text += " field" + counted(name) + counted(value);
  for (const sluice::UploadedFile& file : form.files) {
    check_filename(file.filename);
    text += " file" + counted(file.name) + counted(file.filename) + counted(file.content_type) + counted(file.content);
  }
  return text;
}

Decoding read_form(std::string_view type, std::string_view body, const Limits& limits) {
  const auto describe = [&](sluice::detail::Item item) {
    const sluice::FormData& form = item.as<sluice::FormData>();
    require(form.fields.size() + form.files.size() <= limits.max_form_fields, "a form keeps to its limit of fields");
    return describe_form(form);
  };
  return decode_both_ways<FormDecoder>(body, limits.max_body, describe, type, limits);
}

void check_reading(std::string_view type, std::string_view body) {
  const Limits tight{.max_form_fields = 2, .max_part_head = 80};
  const Decoding all =
      decode_both_ways<MultipartParser>(body, 2 * Limits().max_part_head, describe_event, type, Limits());
  const Decoding limited =
      decode_both_ways<MultipartParser>(body, 2 * tight.max_part_head, describe_event, type, tight);
  require(all.elements.starts_with(limited.elements), "a limit only cuts the parts short");
  require(limited.status == all.status || limited.status == 413, "a limit causes no other failure");
  read_form(type, body, {.max_form_fields = 4});
}

void check_round_trips(std::string_view name, std::string_view value) {
  static constexpr CharacterSet unescaped("-._*");
  const std::string pair = percent_encode(name, unescaped) + '=' + percent_encode(value, unescaped);
  require_equal(read_form("", pair, {}).elements, describe_form({{{std::string(name), std::string(value)}}, {}}),
                "an encoded field comes back as it was");

  for (const std::string end : {"\r\n", "\n"}) {
    if ((end + std::string(value)).contains(end + "--b") || value.starts_with("--b")) continue;
    std::string part = "--b" + end;
    part.append("Content-Disposition: form-data; name=a").append(end).append(end).append(value).append(end);
    const std::pair<std::string, std::string> field("a", value);
    require_equal(read_form("multipart/form-data; boundary=b", part + part + "--b--", {}).elements,
                  describe_form({{field, field}, {}}), "any content without the boundary comes back as it was");
  }
}

const Target target("forms", [](std::string_view input) {
  const std::string_view type = take_until(input, '\n');
  check_reading(type, input);
  check_round_trips(type, input);
});

}  // namespace
}  // namespace fuzz::forms
