#include <sluice/http/date.hpp>

#include <array>
#include <clocale>

namespace sluice::http {
namespace {

constexpr const char* date_form = "%a, %d %b %Y %H:%M:%S GMT";

locale_t english() {
  static const locale_t locale = newlocale(LC_ALL_MASK, "C", nullptr);
  return locale;
}

}  // namespace

std::optional<std::time_t> parse_date(std::string_view text) {
  const std::string terminated(text);
  for (const char* form : {date_form, "%A, %d-%b-%y %H:%M:%S GMT", "%a %b %d %H:%M:%S %Y"}) {
    std::tm parts{};
    if (strptime_l(terminated.c_str(), form, &parts, english()) == terminated.c_str() + terminated.size())
      return timegm(&parts);
  }
  return std::nullopt;
}

std::string format_date(std::time_t time) {
  std::tm parts{};
  gmtime_r(&time, &parts);
  char text[64];
  return {text, strftime_l(text, sizeof text, date_form, &parts, english())};
}

std::string_view current_date() {
  constinit thread_local std::time_t formatted_at = 0;
  constinit thread_local std::array<char, 29> text{};
  const std::time_t time = std::time(nullptr);
  if (time != formatted_at) {
    formatted_at = time;
    format_date(time).copy(text.data(), text.size());
  }
  return {text.data(), text.size()};
}

}  // namespace sluice::http
