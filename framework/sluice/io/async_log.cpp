#include <sluice/io/async_log.hpp>

#include <spdlog/async.h>
#include <spdlog/sinks/base_sink.h>

#include <poll.h>
#include <unistd.h>

#include <atomic>
#include <thread>

namespace sluice::io {
namespace {

/// Goes round stdio, which drops lines if the descriptor is non-blocking, and whose lock a blocked write would hold
/// against the process's exit.
class StandardErrorSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  std::atomic<std::size_t> finished_lines = 0;

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    const std::string line = std::string(message.payload.data(), message.payload.size()) + '\n';
    for (std::string_view rest = line; !rest.empty();) {
      const ssize_t written = ::write(STDERR_FILENO, rest.data(), rest.size());
      if (written >= 0) {
        rest.remove_prefix(static_cast<std::size_t>(written));
      } else if (errno == EAGAIN) {
        pollfd room{STDERR_FILENO, POLLOUT, 0};
        poll(&room, 1, -1);
      } else if (errno != EINTR) {
        break;
      }
    }
    ++finished_lines;
  }

  void flush_() override {}
};

class LogWriter {
 public:
  LogWriter() {
    logger_ =
        std::make_shared<spdlog::async_logger>("sluice", sink_, queue_, spdlog::async_overflow_policy::overrun_oldest);
  }

  ~LogWriter() {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (sink_->finished_lines + queue_->overrun_counter() < lines_) {
      if (std::chrono::steady_clock::now() > deadline) {
        // The queue's destructor waits for its thread, which waits for a reader that may never come.
        std::thread([queue = std::move(queue_)] {}).detach();
        return;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }

  void write(std::string_view line) {
    ++lines_;
    logger_->log(spdlog::level::info, spdlog::string_view_t(line.data(), line.size()));
    const std::size_t lost = queue_->overrun_counter();
    std::size_t reported = reported_;
    if (lost <= reported || queue_->queue_size() > backlog / 2 || !reported_.compare_exchange_strong(reported, lost))
      return;
    logging::warning("log lines were dropped, because standard error is read too slowly", {{"lines", lost - reported}});
  }

 private:
  static constexpr std::size_t backlog = 8192;
  static constexpr std::chrono::seconds patience{3};

  std::atomic<std::size_t> lines_ = 0;
  std::atomic<std::size_t> reported_ = 0;
  std::shared_ptr<StandardErrorSink> sink_ = std::make_shared<StandardErrorSink>();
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
