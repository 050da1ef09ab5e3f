#include <sluice/web/hub/topic_log.hpp>

namespace sluice::hubs {

const Entry* TopicLog::last_up_to(std::uint64_t sequence) const noexcept {
  const Slot* later = slot_after(sequence);
  return later == slots_.data() + first_ ? nullptr : (later - 1)->entry.get();
}

void TopicLog::push(EntryRef entry) {
  const std::uint64_t sequence = entry->position.sequence;
  slots_.push_back({sequence, std::move(entry)});
}

EntryRef TopicLog::pop() noexcept {
  Slot oldest = std::move(slots_[first_++]);
  floor_ = oldest.sequence;
  if (2 * first_ >= slots_.size()) {
    slots_.erase(slots_.begin(), slots_.begin() + static_cast<std::ptrdiff_t>(std::exchange(first_, 0)));
    // A topic that was once busy must not keep the room.
    if (4 * slots_.size() < slots_.capacity()) slots_ = std::vector<Slot>(slots_);
  }
  return std::move(oldest.entry);
}

void TopicLog::clear(std::uint64_t new_floor) noexcept {
  slots_ = std::vector<Slot>();
  first_ = 0;
  floor_ = new_floor;
}

std::size_t TopicLog::extend_from(const TopicLog& source) {
  if (source.floor_ > end()) clear(source.floor_);
  completed = source.completed;
  std::size_t added = 0;
  for (const Slot* slot = source.slot_after(end()); slot != source.slots_.data() + source.slots_.size(); ++slot) {
    slots_.push_back(*slot);
    added += slot->entry->footprint();
  }
  return added;
}

}  // namespace sluice::hubs
