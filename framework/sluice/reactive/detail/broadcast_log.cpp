#include <sluice/reactive/detail/broadcast_log.hpp>

#include <sluice/reactive/detail/timer.hpp>

#include <algorithm>

namespace sluice::detail {
namespace {

/// Sinks are fed from threads that have no worker, too.
Instant time_on_any_thread() noexcept {
  return this_thread.worker != nullptr ? now() : Instant(std::chrono::steady_clock::now());
}

}  // namespace

BroadcastLog::Trimmed::~Trimmed() {
  const ContextScope scope(context_);
  while (first_ != end_) {
    const std::unique_ptr<Entry> entry(std::exchange(first_, first_->next));
    if (!entry->delivered.load(std::memory_order_relaxed)) entry->value.discard();
  }
}

BroadcastLog::~BroadcastLog() {
  Trimmed all;
  all.first_ = oldest_;
  all.context_ = std::move(discard_context_);
}

void BroadcastLog::append(Item item) {
  end_->value.hold(item);
  if (rules_.max_age != forever) end_->time = time_on_any_thread();
  end_->next = new Entry(end_->index + 1);
  end_ = end_->next;
  if (end_->index - history_->index > rules_.history) history_ = history_->next;
  age();
}

void BroadcastLog::age() noexcept {
  if (rules_.max_age == forever) return;
  const Instant time = time_on_any_thread();
  while (history_ != end_ && after(history_->time, rules_.max_age) <= time) history_ = history_->next;
}

void BroadcastLog::trim(Trimmed& trimmed) noexcept {
  if (pins_.empty() && !rules_.warm_up) frontier_ = end_;
  const Demand first_kept = std::min(slowest(), history_->index);
  if (oldest_->index >= first_kept) return;
  trimmed.first_ = oldest_;
  while (oldest_->index < first_kept) oldest_ = oldest_->next;
  trimmed.end_ = oldest_;
  trimmed.context_ = discard_context_;
}

BroadcastLog::Cursor BroadcastLog::pin(Entry* entry) {
  reach(entry);
  return {entry, pins_.insert(entry->index)};
}

void BroadcastLog::move_pin(Cursor& cursor) noexcept {
  if (*cursor.pin == cursor.entry->index) return;
  reach(cursor.entry);
  auto node = pins_.extract(cursor.pin);
  node.value() = cursor.entry->index;
  // A reader that keeps up goes last, and there the hint makes this constant time.
  cursor.pin = pins_.insert(pins_.end(), std::move(node));
}

void BroadcastLog::unpin(Cursor& cursor) noexcept {
  reach(std::exchange(cursor.entry, nullptr));
  pins_.erase(cursor.pin);
}

Demand BroadcastLog::slowest() const noexcept { return pins_.empty() ? frontier_->index : *pins_.begin(); }

void BroadcastLog::reach(Entry* entry) noexcept {
  if (entry->index > frontier_->index) frontier_ = entry;
}

}  // namespace sluice::detail
