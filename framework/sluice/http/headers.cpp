#include <sluice/http/headers.hpp>

#include <sluice/http/text.hpp>

#include <algorithm>
#include <stdexcept>

namespace sluice {
namespace {

void check_header(std::string_view name, std::string_view value) {
  if (!http::is_token(name)) throw std::invalid_argument(http::in_quotes(name) + " is not a valid header name");
  // With no early exit, the compiler checks many bytes at a time.
  unsigned char controls = 0;
  for (const char c : value) controls |= static_cast<unsigned char>(http::is_control(c));
  if (controls != 0) {
    throw std::invalid_argument("the value of header " + std::string(name) +
                                " has a line break or other control character");
  }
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
  check_header(name, value);
  const std::size_t start = lines_.size();
  const std::size_t size = start + name.size() + value.size() + 4;
  // The name or the value may point into the old lines, so those last until both are copied.
  std::string outgrown;
  if (size > lines_.capacity()) {
    constexpr std::size_t room_for_a_few = 160;
    outgrown.reserve(std::max({size, 2 * start, room_for_a_few}));
    outgrown.append(lines_).swap(lines_);
  }
  lines_.resize(size);
  char* at = lines_.data() + start;
  for (const std::string_view part : {name, std::string_view(": "), value, std::string_view("\r\n")})
    at += part.copy(at, part.size());
  return *this;
}

HttpHeaders& HttpHeaders::set(std::string_view name, std::string_view value) {
  if (!view().contains(name)) return add(name, value);
  HttpHeaders added;
  added.add(name, value);
  remove(name).lines_ += added.lines_;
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
