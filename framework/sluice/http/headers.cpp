#include <sluice/http/headers.hpp>

#include <sluice/http/text.hpp>

#include <algorithm>
#include <stdexcept>

namespace sluice {
namespace {

std::string header_line(std::string_view name, std::string_view value) {
  if (!http::is_token(name)) throw std::invalid_argument(http::in_quotes(name) + " is not a valid header name");
  if (std::any_of(value.begin(), value.end(), http::is_control)) {
    throw std::invalid_argument("the value of header " + std::string(name) +
                                " has a line break or other control character");
  }
  std::string line;
  line.reserve(name.size() + value.size() + 4);
  line.append(name).append(": ").append(value).append("\r\n");
  return line;
}

/// Removes lines up to the next one with this name, and gives its value.
std::optional<std::string_view> take_header_value(std::string_view& lines, std::string_view name) noexcept {
  while (!lines.empty()) {
    std::string_view line = http::take_until(lines, '\n');
    // Most lines have no colon at that place, and need no closer look.
    if (line.size() <= name.size() || line[name.size()] != ':') continue;
    line.remove_suffix(1);
    if (http::equals_ignoring_case(http::take_until(line, ':'), name)) return http::trim(line);
  }
  return std::nullopt;
}

}  // namespace

HeaderView::Iterator& HeaderView::Iterator::operator++() noexcept {
  if (rest_.empty()) {
    field_ = {};
    return *this;
  }
  std::string_view line = http::take_until(rest_, '\n');
  line.remove_suffix(1);
  field_.name = http::take_until(line, ':');
  field_.value = http::trim(line);
  return *this;
}

std::optional<std::string_view> HeaderView::find(std::string_view name) const noexcept {
  std::string_view rest = lines_;
  return take_header_value(rest, name);
}

std::vector<std::string_view> HeaderView::all(std::string_view name) const {
  std::vector<std::string_view> values;
  std::string_view rest = lines_;
  while (const auto value = take_header_value(rest, name)) values.push_back(*value);
  return values;
}

std::string HeaderView::joined(std::string_view name) const {
  std::string list;
  std::string_view rest = lines_;
  while (const auto value = take_header_value(rest, name)) list.append(list.empty() ? "" : ", ").append(*value);
  return list;
}

HttpHeaders& HttpHeaders::add(std::string_view name, std::string_view value) {
  lines_ += header_line(name, value);
  return *this;
}

HttpHeaders& HttpHeaders::set(std::string_view name, std::string_view value) {
  const std::string line = header_line(name, value);
  remove(name).lines_ += line;
  return *this;
}

HttpHeaders& HttpHeaders::remove(std::string_view name) {
  if (!view().contains(name)) return *this;
  HttpHeaders kept;
  for (const HeaderField& field : view()) {
    if (!http::equals_ignoring_case(field.name, name)) kept.add(field.name, field.value);
  }
  return *this = std::move(kept);
}

}  // namespace sluice
