#include <sluice/io/async_log.hpp>

#include <spdlog/async.h>
#include <spdlog/sinks/base_sink.h>

#include <cstdio>

namespace sluice::io {
namespace {

constexpr std::size_t log_backlog = 8192;

/// Runs on the writer's thread, where it can also own up to the lines that the queue has lost.
class StandardErrorSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  explicit StandardErrorSink(spdlog::details::thread_pool& queue) : queue_(queue) {}

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    std::string line(message.payload.data(), message.payload.size());
    line += '\n';
    std::fwrite(line.data(), 1, line.size(), stderr);
    const std::size_t lost = queue_.overrun_counter();
    if (lost == reported_ || queue_.queue_size() > log_backlog / 2) return;
    logging::warning("log lines were dropped, because standard error is read too slowly",
                     {{"lines", lost - std::exchange(reported_, lost)}});
  }

  void flush_() override {}

  spdlog::details::thread_pool& queue_;
  std::size_t reported_ = 0;
};

}  // namespace

AsyncLog::AsyncLog() {
  auto queue = std::make_shared<spdlog::details::thread_pool>(log_backlog, 1);
  auto logger = std::make_shared<spdlog::async_logger>("sluice", std::make_shared<StandardErrorSink>(*queue), queue,
                                                       spdlog::async_overflow_policy::overrun_oldest);
  earlier_ = logging::set_sink([queue, logger](logging::Level /*level*/, std::string_view line) {
    logger->log(spdlog::level::info, spdlog::string_view_t(line.data(), line.size()));
  });
}

AsyncLog::~AsyncLog() { logging::set_sink(std::move(earlier_)); }

}  // namespace sluice::io
