#include <sluice/http/http2/field_list.hpp>

#include <sluice/http/text.hpp>

#include <algorithm>
#include <charconv>

namespace sluice::http::http2 {

void FieldList::add_number(std::string_view name, std::uint64_t value) {
  char* const start = digits_end_;
  digits_end_ = std::to_chars(start, digits_.data() + digits_.size(), value).ptr;
  add(name, {start, digits_end_});
}

void FieldList::add_all(HeaderView headers) {
  static constexpr std::string_view of_a_connection[] = {"connection", "keep-alive",        "proxy-connection",
                                                         "te",         "transfer-encoding", "upgrade"};
  for (const HeaderField& field : headers) {
    const auto is_named = [&field](std::string_view name) { return equals_ignoring_case(field.name, name); };
    // nghttp2 puts a name in lower case as it copies it.
    if (std::none_of(std::begin(of_a_connection), std::end(of_a_connection), is_named)) {
      push(field.name, field.value, NGHTTP2_NV_FLAG_NONE);
    }
  }
}

}  // namespace sluice::http::http2
