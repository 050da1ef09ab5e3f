#include <sluice/web/service_log.hpp>

#include <sluice/json/write.hpp>

namespace sluice {

std::string detail::format_log_line(LogFormat format, const logging::Record& record) {
  const auto now = std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
  const std::string time = json::format_iso8601(now);
  if (format == LogFormat::text) return time + ' ' + std::string(name(record.level)) + ' ' + to_text(record);

  ByteBuffer line;
  const auto member = [&line](std::string_view key, std::string_view value, bool is_number = false) {
    line.append(line.empty() ? '{' : ',');
    json::write(key, line);
    line.append(':');
    if (is_number) return line.append(value);
    json::write(value, line);
  };
  member("time", time);
  member("level", name(record.level));
  member("message", record.message);
  for (const logging::Field& field : record.fields) member(field.name, field.value, field.is_number);
  if (record.trace != nullptr) {
    member("request_id", record.trace->request_id());
    member("trace_id", record.trace->trace_id());
  }
  line.append('}');
  return std::string(line.view());
}

ServiceLog::ServiceLog(const LogSettings& settings)
    : earlier_level_(logging::set_level(settings.level)),
      earlier_formatter_(logging::set_formatter([format = settings.format](const logging::Record& record) {
        return detail::format_log_line(format, record);
      })) {}

ServiceLog::~ServiceLog() {
  logging::set_formatter(std::move(earlier_formatter_));
  logging::set_level(earlier_level_);
}

}  // namespace sluice
