#include <sluice/web/detail/text_values.hpp>

#include <sluice/http/url.hpp>

namespace sluice::detail {

std::optional<std::string_view> TextValues::next() {
  if (pairs_ != nullptr) return next_in_pairs();
  if (place_ == Place::query) return next_in_query();
  if (place_ == Place::header) return next_in_headers();
  if (position_++ > 0) return std::nullopt;
  if (place_ == Place::path) return request_->state()->route->pattern.variable(name_, request_->path(), decoded_);
  const auto cookie = request_->cookie(name_);
  if (!cookie) return std::nullopt;
  return decoded_ = *cookie;
}

std::optional<std::string_view> TextValues::next_in_list(bool is_text) {
  if (is_text && place_ != Place::header) return next();
  while (true) {
    while (!list_.empty()) {
      if (const std::string_view item = http::take_item(list_, ','); !item.empty()) return item;
    }
    const std::optional<std::string_view> list = next();
    if (!list) return std::nullopt;
    list_ = *list;
  }
}

void TextValues::report_missing(const std::string& expectation, FieldErrors& errors) const {
  errors.add(name_, "missing: " + expectation);
}

std::optional<std::string_view> TextValues::next_in_query() {
  const std::string_view query = request_->query();
  std::string_view rest = query.substr(position_);
  const std::optional<std::string_view> value = http::take_query_value(rest, name_, decoded_);
  position_ = query.size() - rest.size();
  return value;
}

std::optional<std::string_view> TextValues::next_in_headers() {
  const std::string_view lines = request_->headers().lines();
  const std::optional<std::string_view> value = HeaderView(lines.substr(position_)).find(name_);
  if (value) position_ = lines.find('\n', static_cast<std::size_t>(value->data() - lines.data())) + 1;
  return value;
}

std::optional<std::string_view> TextValues::next_in_pairs() {
  while (position_ < pairs_->size()) {
    const auto& [name, value] = (*pairs_)[position_++];
    if (name == name_) return value;
  }
  return std::nullopt;
}

}  // namespace sluice::detail
