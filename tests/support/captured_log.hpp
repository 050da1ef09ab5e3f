#pragma once

#include <sluice/reactive/logging.hpp>

#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace support {

/// Collects what any thread logs while it exists.
class CapturedLog {
 public:
  CapturedLog()
      : earlier_(sluice::logging::set_sink([state = state_](sluice::logging::Level, std::string_view line) {
          const std::lock_guard lock(state->mutex);
          state->lines.emplace_back(line);
        })) {}
  CapturedLog(const CapturedLog&) = delete;
  CapturedLog& operator=(const CapturedLog&) = delete;
  ~CapturedLog() { sluice::logging::set_sink(earlier_); }

  /// Every line so far, each followed by a line feed.
  std::string text() const {
    const std::lock_guard lock(state_->mutex);
    std::string all;
    for (const std::string& line : state_->lines) all += line + '\n';
    return all;
  }

  bool contains(std::string_view part) const { return text().contains(part); }

 private:
  struct State {
    std::mutex mutex;
    std::vector<std::string> lines;
  };

  std::shared_ptr<State> state_ = std::make_shared<State>();
  sluice::logging::Sink earlier_;
};

}  // namespace support
