#pragma once

#include <sluice/reactive/detail/broadcast_log.hpp>
#include <sluice/reactive/emit_result.hpp>
#include <sluice/reactive/error.hpp>

#include <mutex>
#include <optional>
#include <unordered_map>

namespace sluice::detail {

class BroadcastBranch;
class BroadcastListener;
class Mailbox;

/// What a worker's subscribers, taken together, are ready for.
struct Appetite {
  bool any_ready = false;
  bool any_starved = false;
  bool any_bounded = false;

  bool operator==(const Appetite&) const = default;
};

/// Carries elements from producers on any thread to subscribers on any workers: the core of the sinks and of the
/// sharing operators. It keeps each element once, and wakes one BroadcastBranch on each worker, which copies the
/// element to the subscribers there without a lock. Those on the producer's own worker get it before `push` returns.
class Broadcast : public Counted {
 public:
  explicit Broadcast(const BroadcastRules& rules);
  ~Broadcast() override;

  // For producers, on any thread.

  /// Moves from `item` only if the result is `ok`.
  EmitResult push(Item item) noexcept;
  EmitResult finish(std::optional<Error> error = std::nullopt) noexcept;

  const BroadcastRules& rules() const noexcept { return rules_; }
  std::size_t subscriber_count() const noexcept;
  /// How many elements the slowest subscriber has passed.
  Demand progress() const noexcept { return progress_; }
  /// Whether it has ended, and has no element left that is new to everyone.
  bool is_exhausted() const noexcept;
  void discard_under(Context context) noexcept;

  // For subscribers, each on its own worker.

  /// Runs no user code, so the caller may hold a lock of its own. The listener hears nothing until it is started.
  void attach(BroadcastListener& listener);
  /// Calls `on_leave`, if set, before `on_progress`: a source that nobody wants is cancelled, not asked for more.
  void detach(BroadcastListener& listener, const Function<void()>& on_leave) noexcept;

  struct News {
    Demand end;
    bool finished;
    const Error* error;
  };

  /// Records a branch's place and appetite, and tells it what there is to read.
  News exchange_news(BroadcastBranch& branch, Appetite appetite) noexcept;
  /// Keeps `entry`, which its branch is passing, for a listener that must read it later.
  BroadcastLog::Cursor pin(BroadcastLog::Entry& entry);
  /// Records the place of a listener that is behind its branch, or that it no longer is.
  void record(BroadcastLog::Cursor& cursor, bool caught_up) noexcept;

 protected:
  /// `progress()` has changed. Called on any thread, with no lock held.
  virtual void on_progress() noexcept {}

 private:
  class Change;

  EmitResult admit() const noexcept;
  void count_appetite(BroadcastBranch& branch, Appetite appetite) noexcept;

  const BroadcastRules rules_;
  std::atomic<Demand> progress_ = 0;

  mutable std::mutex mutex_;
  BroadcastLog log_{rules_};
  std::unordered_map<const Mailbox*, Ref<BroadcastBranch>> branches_;
  std::size_t subscribers_ = 0;
  /// How many branches have reported each part of an Appetite.
  int ready_branches_ = 0;
  int starved_branches_ = 0;
  int bounded_branches_ = 0;
  std::optional<Error> error_;
  bool finished_ = false;
};

}  // namespace sluice::detail
