#pragma once

#include <sluice/io/async_log.hpp>

namespace sluice {

enum class LogFormat { text, json };

struct LogSettings {
  logging::Level level = logging::Level::info;
  LogFormat format = LogFormat::text;
};

/// While one exists, log lines get a time stamp and go to standard error without ever blocking a loop.
/// `serve()` makes one; a program that embeds Server makes its own, or keeps its own log through `logging::set_sink`.
class ServiceLog {
 public:
  explicit ServiceLog(const LogSettings& settings = {});
  ~ServiceLog();

 private:
  logging::Level earlier_level_;
  logging::Formatter earlier_formatter_;
  io::AsyncLog writer_;
};

namespace detail {

/// A record as one line of the service's log.
std::string format_log_line(LogFormat format, const logging::Record& record);

}  // namespace detail
}  // namespace sluice
