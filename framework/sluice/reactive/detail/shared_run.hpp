#pragma once

#include <sluice/reactive/detail/broadcast_listener.hpp>
#include <sluice/reactive/operators/share.hpp>

namespace sluice::detail {

struct SharingRules {
  Site site;
  BroadcastRules broadcast;
  /// How many elements are requested ahead of the slowest subscriber.
  Demand window;
  /// Empty if a finished run is not replayed at all.
  TimeToLive ttl;
};

/// One run of a shared source: a Broadcast that is fed by a subscription on the worker that connected it.
class SharedRun final : public Broadcast {
 public:
  /// Whether a new subscriber can still use a run, and if not, why.
  enum class Standing { usable, ended, expired, disconnected };

  explicit SharedRun(SharingRules rules) : Broadcast(rules.broadcast), sharing_(std::move(rules)) {}

  Standing standing() const noexcept;
  /// Attaches `listener` if the run is usable. If `holders` is given, it counts as one, and their number is stored.
  Standing admit(BroadcastListener& listener, Demand* holders);
  /// A holder has left. After the last, the run is disconnected unless another comes within `grace`.
  void release_holder(Duration grace) noexcept;

  /// Subscribes to `source`, unless that has been done.
  Disposable connect(const Source& source);

 private:
  class Feed;

  Standing standing_under_lock() const noexcept;
  void on_progress() noexcept override;
  /// Calls `task` on the feed's worker, unless the feed has stopped by then.
  void tell_feed(void (Feed::*task)() noexcept) noexcept;
  void record_end(const Item* value, const Error* error) noexcept;

  const SharingRules sharing_;
  /// Touched only on the feed's worker.
  Feed* feed_ = nullptr;
  /// `feed_home_` is set before this, and never again.
  std::atomic<bool> connected_ = false;
  std::shared_ptr<Mailbox> feed_home_;
  std::atomic<bool> top_up_posted_ = false;

  mutable std::mutex state_mutex_;
  Disposable handle_;
  Demand holders_ = 0;
  /// When it is to be disconnected, if no holder comes first.
  Instant idle_deadline_ = Instant::max();
  Instant expiry_ = Instant::max();
  bool ended_ = false;
  bool disconnected_ = false;
};

}  // namespace sluice::detail
