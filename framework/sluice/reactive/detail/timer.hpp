#pragma once

#include <sluice/reactive/context.hpp>
#include <sluice/reactive/detail/function.hpp>
#include <sluice/reactive/detail/list.hpp>
#include <sluice/reactive/duration.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace sluice::detail {

class TimerQueue;

/// The current worker's time, which is virtual in tests.
Instant now() noexcept;

/// A callback for the current worker's next turn, under the Context that scheduled it.
/// It lives inside its owner, and is withdrawn when destroyed.
class Job : public ListLink {
 public:
  explicit Job(Callback callback) noexcept : callback_(callback) {}

  /// Does nothing if it is already waiting.
  void schedule() noexcept;
  /// Like `schedule`, but runs after this turn's other work and before the worker sleeps.
  void schedule_at_end_of_turn() noexcept;
  void stop() noexcept { unlink(); }
  void run() noexcept;

 private:
  Callback callback_;
  Context context_;
};

/// A callback for a later time on the current worker, under the Context that started it.
/// It lives inside its owner, and stops when destroyed.
class Timer {
 public:
  explicit Timer(Callback callback) noexcept : callback_(callback) {}
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer() { stop(); }

  /// Both replace any earlier deadline.
  void start(Duration delay) { start_at(after(now(), delay)); }
  void start_at(Instant deadline);
  void stop() noexcept;

  bool running() const noexcept { return queue_ != nullptr; }
  /// The end of time if it is not running.
  Instant deadline() const noexcept;

 private:
  friend class TimerQueue;

  Callback callback_;
  Context context_;
  TimerQueue* queue_ = nullptr;
  std::size_t position_ = 0;
};

/// A worker's timers, as a heap. Those with the same deadline fire in the order they were started.
class TimerQueue {
 public:
  TimerQueue() = default;
  TimerQueue(const TimerQueue&) = delete;
  TimerQueue& operator=(const TimerQueue&) = delete;
  ~TimerQueue();

  bool empty() const noexcept { return heap_.empty(); }
  Instant next_deadline() const noexcept { return heap_.empty() ? Instant::max() : heap_.front().deadline; }
  void fire_next() noexcept;

 private:
  friend class Timer;

  struct Entry {
    Instant deadline;
    std::uint64_t order;
    Timer* timer;

    bool precedes(const Entry& other) const noexcept {
      return deadline != other.deadline ? deadline < other.deadline : order < other.order;
    }
  };

  void add(Timer& timer, Instant deadline);
  void remove(Timer& timer) noexcept;
  void settle(std::size_t hole, Entry entry) noexcept;
  void place(std::size_t position, Entry entry) noexcept;

  std::vector<Entry> heap_;
  std::uint64_t started_ = 0;
};

}  // namespace sluice::detail
