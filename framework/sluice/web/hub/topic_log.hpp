#pragma once

#include <sluice/web/hub/entry.hpp>

#include <algorithm>
#include <vector>

namespace sluice::hubs {

/// The latest events of one topic, in order: all of those after `floor()`.
class TopicLog {
 public:
  /// A cursor below this has missed something that is no longer here.
  std::uint64_t floor() const noexcept { return floor_; }
  bool empty() const noexcept { return first_ == slots_.size(); }
  /// The sequence up to which it has seen the topic's events.
  std::uint64_t end() const noexcept { return empty() ? floor_ : slots_.back().sequence; }

  const Entry* first_after(std::uint64_t sequence) const noexcept {
    return empty() || slots_.back().sequence <= sequence ? nullptr : slot_after(sequence)->entry.get();
  }

  /// The events after `sequence`, up to the first that takes their frames past `bytes`.
  std::span<const Slot> run_after(std::uint64_t sequence, std::size_t bytes) const noexcept {
    if (end() <= sequence) return {};
    const Slot* const first = slot_after(sequence);
    const Slot* const limit = slots_.data() + slots_.size();
    const Slot* past = first;
    for (std::size_t taken = 0; past != limit && taken < bytes; ++past) taken += past->entry->frame().size();
    return {first, past};
  }

  const Entry* last_up_to(std::uint64_t sequence) const noexcept;

  void push(EntryRef entry);
  /// Drops the oldest event, and raises the floor to it.
  EntryRef pop() noexcept;
  /// Drops every event.
  void clear(std::uint64_t new_floor) noexcept;
  /// Takes on what `source` has after this log's end. Returns the bytes that it added.
  std::size_t extend_from(const TopicLog& source);

  bool completed = false;

 private:
  const Slot* slot_after(std::uint64_t sequence) const noexcept {
    return std::partition_point(slots_.data() + first_, slots_.data() + slots_.size(),
                                [sequence](const Slot& slot) { return slot.sequence <= sequence; });
  }

  std::vector<Slot> slots_;
  std::size_t first_ = 0;
  std::uint64_t floor_ = 0;
};

}  // namespace sluice::hubs
