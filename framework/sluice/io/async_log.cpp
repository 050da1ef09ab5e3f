#include <sluice/io/async_log.hpp>

#include <spdlog/async.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <atomic>

namespace sluice::io {
namespace {

class LogWriter {
 public:
  LogWriter() {
    logger_ = std::make_shared<spdlog::async_logger>("sluice", std::make_shared<spdlog::sinks::stderr_sink_mt>(),
                                                     queue_, spdlog::async_overflow_policy::overrun_oldest);
    logger_->set_pattern("%v");
  }

  void write(std::string_view line) {
    logger_->log(spdlog::level::info, spdlog::string_view_t(line.data(), line.size()));
    const std::size_t lost = queue_->overrun_counter();
    std::size_t reported = reported_;
    if (lost <= reported || queue_->queue_size() > backlog / 2 || !reported_.compare_exchange_strong(reported, lost))
      return;
    logging::warning("log lines were dropped, because standard error is read too slowly", {{"lines", lost - reported}});
  }

 private:
  static constexpr std::size_t backlog = 8192;

  std::atomic<std::size_t> reported_ = 0;
  std::shared_ptr<spdlog::async_logger> logger_;
  /// Last, so that its thread has written everything and ended before the logger goes.
  std::shared_ptr<spdlog::details::thread_pool> queue_ = std::make_shared<spdlog::details::thread_pool>(backlog, 1);
};

}  // namespace

AsyncLog::AsyncLog()
    : earlier_(logging::set_sink([writer = std::make_shared<LogWriter>()](
                                     logging::Level /*level*/, std::string_view line) { writer->write(line); })) {}

AsyncLog::~AsyncLog() { logging::set_sink(std::move(earlier_)); }

}  // namespace sluice::io
