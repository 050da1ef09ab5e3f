#include <sluice/web/detail/settings/value_text.hpp>

#include <stdexcept>

namespace sluice::detail {

Duration read_duration_setting(std::string_view text, Duration tick, double most_ticks) {
  const std::optional<Duration> duration = parse_duration(text);
  if (!duration || (*duration == forever && tick != Duration(1))) {
    refuse_setting("expected a duration with its unit, such as 250ms, 30s or 1h30m", text);
  }
  if (*duration % tick != Duration::zero()) refuse_setting("expected a multiple of " + format_duration(tick), text);
  const std::int64_t ticks = *duration / tick;
  if (static_cast<double>(ticks) > most_ticks) refuse_setting("expected a shorter duration", text);
  return *duration;
}

void refuse_setting(const std::string& expected, std::string_view text) {
  throw std::invalid_argument(expected + ", but got " + http::in_quotes(text));
}

}  // namespace sluice::detail
