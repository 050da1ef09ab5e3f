#include <sluice/http/date.hpp>

#include <array>
#include <clocale>

namespace sluice::http {

std::string format_date(std::time_t time) {
  static const locale_t english = newlocale(LC_ALL_MASK, "C", nullptr);
  std::tm parts{};
  gmtime_r(&time, &parts);
  char text[64];
  return {text, strftime_l(text, sizeof text, "%a, %d %b %Y %H:%M:%S GMT", &parts, english)};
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
