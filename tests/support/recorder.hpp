#pragma once

#include <sluice/reactive/streams.hpp>
#include <support/eventually.hpp>

#include <functional>
#include <mutex>
#include <string>

namespace support {

/// A Subscriber that writes down its signals, as in `subscribe 1 2 complete`. It can be read from any thread.
class Recorder final : public sluice::Subscriber<int> {
 public:
  explicit Recorder(sluice::Demand first_request = 0) : first_request_(first_request) {}

  std::string signals() const {
    const std::lock_guard lock(mutex_);
    return signals_;
  }

  std::shared_ptr<sluice::Subscription> subscription() const {
    const std::lock_guard lock(mutex_);
    return subscription_;
  }

  void on_subscribe(std::shared_ptr<sluice::Subscription> subscription) override {
    {
      const std::lock_guard lock(mutex_);
      subscription_ = subscription;
      signals_ += "subscribe";
    }
    if (first_request_ > 0) subscription->request(first_request_);
  }

  void on_next(int value) override {
    note(std::to_string(value));
    if (after_next) after_next(value);
  }

  void on_error(sluice::Error error) override { note(std::string("error(") + error.what() + ")"); }
  void on_complete() override { note("complete"); }

  void note(const std::string& signal) {
    const std::lock_guard lock(mutex_);
    signals_ += " " + signal;
  }

  /// Runs inside each `on_next`.
  std::function<void(int)> after_next;

 private:
  const sluice::Demand first_request_;
  mutable std::mutex mutex_;
  std::string signals_;
  std::shared_ptr<sluice::Subscription> subscription_;
};

}  // namespace support
