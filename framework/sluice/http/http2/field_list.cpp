#include <sluice/http/http2/field_list.hpp>

#include <sluice/http/detail/connection_fields.hpp>

#include <charconv>

namespace sluice::http::http2 {

void FieldList::add_number(std::string_view name, std::uint64_t value) {
  char* const start = digits_end_;
  digits_end_ = std::to_chars(start, digits_.data() + digits_.size(), value).ptr;
  add(name, {start, digits_end_});
}

void FieldList::add_all(HeaderView headers) {
  for (const HeaderField& field : headers) {
    // nghttp2 puts a name in lower case as it copies it.
    if (!concerns_only_a_connection(field.name)) push(field.name, field.value, NGHTTP2_NV_FLAG_NONE);
  }
}

}  // namespace sluice::http::http2
