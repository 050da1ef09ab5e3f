#pragma once

#include <sluice/reactive/detail/function.hpp>
#include <sluice/reactive/detail/list.hpp>
#include <sluice/web/hub/topic_log.hpp>

#include <span>

// What the shared history and a worker's subscribers know of each other.
namespace sluice::hubs {

struct Tap;
struct Topic;

/// One subscriber's interest in one topic.
struct Watch : detail::ListLink {
  Tap* tap = nullptr;
  detail::Callback wake{};
};

/// Where the history lists a worker's taps that have news. Guarded by the history's lock.
class Inbox {
 public:
  /// Called once for any amount of news, until the worker has collected it.
  virtual void notify() noexcept = 0;

  detail::List<Tap> changed;
  bool notified = false;

 protected:
  ~Inbox() = default;
};

/// One worker's connection to one topic, shared by all of its subscribers there.
struct Tap : detail::ListLink {
  // Guarded by the history's lock.

  Inbox* inbox = nullptr;
  Topic* topic = nullptr;
  bool restarted = false;

  // Touched only on the worker.

  /// The events that its subscribers are being woken for, which they can read with no lock.
  TopicLog window;
  /// Those that are not queued to be woken.
  detail::List<Watch> resting;
  std::size_t watches = 0;
};

/// How far a subscriber has read.
struct Cursor {
  Position position;
  /// Counts the history's restarts, across which sequences cannot be compared.
  std::uint64_t generation = 0;
};

/// What follows a cursor.
struct Found {
  enum class Kind : std::uint8_t {
    event,
    /// Something that this subscriber does not want. There may be more.
    skipped,
    caught_up,
    /// Caught up, and every topic is completed.
    ended,
    /// An event that is gone.
    gap,
  };

  Kind kind;
  const Entry* entry = nullptr;
  /// Holds the entry if it did not come from a window.
  EntryRef owner;
};

/// The earliest event after `sequence` in the logs that `log_of(tap)` gives.
template <class LogOf>
Found find_next(std::span<const Watch> watches, std::uint64_t sequence, LogOf log_of) noexcept {
  const Entry* earliest = nullptr;
  bool completed = true;
  for (const Watch& watch : watches) {
    const TopicLog& log = log_of(*watch.tap);
    if (sequence < log.floor()) return {Found::Kind::gap};
    completed = completed && log.completed;
    const Entry* entry = log.first_after(sequence);
    if (entry != nullptr && (earliest == nullptr || entry->position.sequence < earliest->position.sequence)) {
      earliest = entry;
    }
  }
  if (earliest != nullptr) return {Found::Kind::event, earliest};
  return {completed ? Found::Kind::ended : Found::Kind::caught_up};
}

}  // namespace sluice::hubs
