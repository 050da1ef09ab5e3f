#pragma once

#include <sluice/reactive/detail/item_queue.hpp>
#include <sluice/reactive/detail/stage.hpp>

#include <memory>
#include <mutex>
#include <optional>

namespace sluice::detail {

class Mailbox;

/// Carries one subscription's signals from a producer on any thread to the worker that subscribed.
/// Elements cross in batches, and no more than a window of them is ever requested at once.
class Channel : public Counted {
 public:
  static constexpr Demand default_window = 256;

  struct Flow {
    Demand window = default_window;
    /// Whether to keep the window requested, rather than only what the subscriber has asked for.
    bool prefetch = false;
  };

  /// Counts this thread's requests that each cost a trip to another thread. A subscriber that sees its own request
  /// counted does better to ask for several elements at once.
  // NOLINTNEXTLINE(bugprone-dynamic-static-initializers): constinit
  static constinit thread_local unsigned requests_across_threads;

  /// The current worker is the subscriber's.
  Channel();

  /// Subscribes `down`, then calls `start` unless it has already cancelled.
  void subscribe(Receiver& down, Flow flow) noexcept;

  // For the producer, on any thread.

  /// Moves from `item`. Returns false, and discards it, if the stream is over.
  /// An element that was not requested ends the stream with an OverflowError.
  bool push(Item item) noexcept;
  /// Ends the stream, behind the elements already pushed.
  void finish(std::optional<Error> error = std::nullopt) noexcept;
  bool is_cancelled() const noexcept;

  /// Runs `produce`, which must be brief, and wakes a subscriber on another thread only once it has returned.
  template <class F>
  void in_one_batch(F produce) noexcept {
    const bool owes_letter = take_on_letter();
    produce();
    if (owes_letter) send_letter();
  }

 protected:
  // For the producer to implement. They are called on the subscriber's worker, with no lock held.
  virtual void start() noexcept = 0;
  virtual void on_demand(Demand count) noexcept = 0;
  virtual void on_cancel() noexcept = 0;

  const std::shared_ptr<Mailbox>& home() const noexcept { return home_; }

 private:
  class Outlet;

  void notify(std::unique_lock<std::mutex> lock) noexcept;
  bool take_on_letter() noexcept;
  void send_letter() noexcept;
  void wake_outlet() noexcept;

  const std::shared_ptr<Mailbox> home_;
  /// Touched only on the subscriber's worker.
  Outlet* outlet_ = nullptr;
  bool has_crossed_threads_ = false;

  mutable std::mutex mutex_;
  ItemQueue items_;
  Demand allowed_ = 0;
  std::optional<Error> error_;
  bool finished_ = false;
  bool overflowed_ = false;
  bool cancelled_ = false;
  bool notified_ = false;
};

}  // namespace sluice::detail
