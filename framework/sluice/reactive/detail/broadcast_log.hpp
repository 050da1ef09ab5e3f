#pragma once

#include <sluice/reactive/context.hpp>
#include <sluice/reactive/detail/broadcast_rules.hpp>

#include <atomic>
#include <set>

namespace sluice::detail {

/// A Broadcast's elements, kept once for all its readers. Its owner locks around every call. Without the lock, a
/// reader may follow the entries from its pin up to any `end()` that it has seen.
class BroadcastLog {
 public:
  /// The last entry is always blank: it is where readers that have caught up wait.
  struct Entry : Pooled {
    explicit Entry(Demand position) noexcept : index(position) {}

    const Demand index;
    Entry* next = nullptr;
    Instant time;
    std::atomic<bool> delivered = false;
    HeldItem value;
  };

  /// A reader's place. `entry` may run ahead of `pin`, which keeps the entries from there on.
  struct Cursor {
    Entry* entry = nullptr;
    std::multiset<Demand>::iterator pin;
  };

  /// Entries that have left the log. Freeing them runs user code, so it is destroyed outside the lock.
  class Trimmed {
   public:
    Trimmed() noexcept = default;
    Trimmed(const Trimmed&) = delete;
    Trimmed& operator=(const Trimmed&) = delete;
    ~Trimmed();

   private:
    friend class BroadcastLog;

    Entry* first_ = nullptr;
    Entry* end_ = nullptr;
    Context context_;
  };

  explicit BroadcastLog(const BroadcastRules& rules) noexcept : rules_(rules) {}
  BroadcastLog(const BroadcastLog&) = delete;
  BroadcastLog& operator=(const BroadcastLog&) = delete;
  ~BroadcastLog();

  /// Moves from `item`.
  void append(Item item);
  /// Takes entries that are too old out of the history.
  void age() noexcept;
  /// Takes out what no reader, present or future, can reach.
  void trim(Trimmed& trimmed) noexcept;
  /// Elements that nobody got will go to the discard hook of `context`.
  void discard_under(Context context) noexcept { discard_context_ = std::move(context); }

  Cursor pin(Entry* entry);
  void move_pin(Cursor& cursor) noexcept;
  void unpin(Cursor& cursor) noexcept;

  Entry* end() const noexcept { return end_; }
  Entry* history() const noexcept { return history_; }
  /// The first entry that no reader has passed.
  Entry* frontier() const noexcept { return frontier_; }
  /// The index of the first entry that is still waiting for a reader.
  Demand slowest() const noexcept;

 private:
  void reach(Entry* entry) noexcept;

  const BroadcastRules& rules_;
  Entry* end_ = new Entry(0);
  Entry* oldest_ = end_;
  Entry* history_ = end_;
  Entry* frontier_ = end_;
  std::multiset<Demand> pins_;
  Context discard_context_;
};

}  // namespace sluice::detail
