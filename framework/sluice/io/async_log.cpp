#include <sluice/io/async_log.hpp>

#include <spdlog/async.h>
#include <spdlog/sinks/stdout_sinks.h>

namespace sluice::io {

AsyncLog::AsyncLog() {
  constexpr std::size_t backlog = 4096;
  auto writer = std::make_shared<spdlog::details::thread_pool>(backlog, 1);
  auto logger = std::make_shared<spdlog::async_logger>("sluice", std::make_shared<spdlog::sinks::stderr_sink_mt>(),
                                                       writer, spdlog::async_overflow_policy::overrun_oldest);
  logger->set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %v", spdlog::pattern_time_type::utc);
  earlier_ = logging::set_sink([writer, logger](logging::Level level, std::string_view line) {
    constexpr spdlog::level::level_enum levels[] = {spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                                    spdlog::level::err};
    logger->log(levels[static_cast<int>(level)], spdlog::string_view_t(line.data(), line.size()));
  });
}

AsyncLog::~AsyncLog() { logging::set_sink(std::move(earlier_)); }

}  // namespace sluice::io
