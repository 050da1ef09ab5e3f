#include <sluice/web/hub/history.hpp>

#include <algorithm>

namespace sluice::hubs {
namespace {

/// An id from further back counts as foreign.
constexpr std::size_t most_epochs = 64;

Found holding(const Entry& entry) { return {Found::Kind::event, &entry, EntryRef::share(&entry)}; }

}  // namespace

void History::restart(Position start, const std::vector<std::string>& completed) {
  const std::lock_guard lock(mutex_);
  ++generation_;
  epochs_ = {{start.epoch, 0, start.sequence}};
  dropped_through_ = start;
  retained_.clear();
  bytes_ = 0;
  for (const Topic* topic : topics_.restart(start.sequence)) {
    for (Tap* tap : topic->taps) tap->restarted = true;
    announce(*topic);
  }
  for (const std::string& name : completed) {
    Topic& topic = topics_.use(name);
    topic.log.completed = true;
    topics_.release(topic);
  }
}

void History::append(Position position, const Record& record, Duration age) {
  EntryRef entry;
  if (!record.completes_topic) entry = detail::make_ref<Entry>(Entry::Kind::event, position, record);
  const Instant expiry = detail::after(std::chrono::steady_clock::now(), settings_.max_age - std::max(age, {}));

  const std::lock_guard lock(mutex_);
  advance(position);
  Topic& topic = topics_.use(record.topic);
  topic.log.completed = record.completes_topic;
  if (entry) {
    bytes_ += entry->footprint();
    topic.log.push(std::move(entry));
    retained_.push_back({&topic, expiry});
  }
  announce(topic);
  topics_.release(topic);
  trim();
}

bool History::is_completed(std::string_view topic) const {
  const std::lock_guard lock(mutex_);
  const Topic* found = topics_.find(topic);
  return found != nullptr && found->log.completed;
}

HubStatistics History::statistics() {
  const std::lock_guard lock(mutex_);
  trim();
  return {.events = retained_.size(), .bytes = bytes_, .topics = topics_.size()};
}

void History::attach(Tap& tap, std::string_view topic) {
  const std::lock_guard lock(mutex_);
  tap.topic = &topics_.use(topic);
  tap.topic->taps.push_back(&tap);
  // The worker's other windows may end earlier, so this one starts after the whole history, not just its topic's.
  tap.window.clear(epochs_.empty() ? 0 : head().sequence);
  tap.window.completed = tap.topic->log.completed;
}

void History::detach(Tap& tap) noexcept {
  const std::lock_guard lock(mutex_);
  tap.unlink();
  std::erase(tap.topic->taps, &tap);
  topics_.release(*tap.topic);
}

History::News History::collect(Inbox& inbox, std::vector<Tap*>& changed) {
  const std::lock_guard lock(mutex_);
  inbox.notified = false;
  News news{.generation = generation_};
  while (Tap* tap = inbox.changed.pop_front()) {
    if (std::exchange(tap->restarted, false)) tap->window.clear(0);
    news.bytes += tap->window.extend_from(tap->topic->log);
    changed.push_back(tap);
  }
  return news;
}

std::optional<Cursor> History::locate(Position position) const {
  const std::lock_guard lock(mutex_);
  const bool is_known = std::any_of(epochs_.begin(), epochs_.end(), [position](const Epoch& epoch) {
    return epoch.id == position.epoch && epoch.first <= position.sequence && position.sequence <= epoch.last;
  });
  if (!is_known) return std::nullopt;
  return Cursor{position, generation_};
}

Cursor History::oldest() {
  const std::lock_guard lock(mutex_);
  trim();
  return {dropped_through_, generation_};
}

Found History::next(std::span<const Watch> watches, Cursor& cursor) {
  const std::lock_guard lock(mutex_);
  if (cursor.generation != generation_) return {Found::Kind::gap};
  trim();
  Found found =
      find_next(watches, cursor.position.sequence, [](const Tap& tap) -> const TopicLog& { return tap.topic->log; });
  if (found.entry != nullptr) return holding(*found.entry);
  if (found.kind != Found::Kind::gap) cursor.position = head();
  return found;
}

History::Latest History::latest(std::span<const Watch> watches, const Cursor& cursor) {
  Latest latest;
  latest.events.reserve(watches.size());
  const std::lock_guard lock(mutex_);
  latest.head = head();
  for (const Watch& watch : watches) latest.events.push_back(find_last(*watch.tap, cursor, latest.head.sequence));
  return latest;
}

Found History::last_up_to(const Tap& tap, const Cursor& cursor, std::uint64_t sequence) const {
  const std::lock_guard lock(mutex_);
  return find_last(tap, cursor, sequence);
}

Found History::find_last(const Tap& tap, const Cursor& cursor, std::uint64_t sequence) const {
  if (cursor.generation != generation_) return {Found::Kind::gap};
  const TopicLog& log = tap.topic->log;
  const Entry* last = log.last_up_to(sequence);
  if (last != nullptr && last->position.sequence > cursor.position.sequence) return holding(*last);
  return {cursor.position.sequence < log.floor() ? Found::Kind::gap : Found::Kind::caught_up};
}

void History::advance(Position position) {
  if (epochs_.empty() || position.sequence <= head().sequence) {
    throw IllegalStateError("a hub's store must restart its replica first, and then feed it growing sequences");
  }
  if (position.epoch != head().epoch) {
    if (epochs_.size() == most_epochs) epochs_.erase(epochs_.begin());
    epochs_.push_back({position.epoch, position.sequence});
  }
  epochs_.back().last = position.sequence;
}

void History::trim() noexcept {
  const Instant time = std::chrono::steady_clock::now();
  // An event that fits `max_bytes` by its data alone still gets its moment as the only one.
  while (!retained_.empty() && (retained_.size() > settings_.max_events || retained_.front().expiry <= time ||
                                (bytes_ > settings_.max_bytes && retained_.size() > 1))) {
    Topic& topic = *retained_.front().topic;
    retained_.pop_front();
    const EntryRef dropped = topic.log.pop();
    bytes_ -= dropped->footprint();
    dropped_through_ = dropped->position;
    topics_.release(topic);
  }
}

void History::announce(const Topic& topic) noexcept {
  for (Tap* tap : topic.taps) {
    if (!tap->linked()) tap->inbox->changed.push_back(*tap);
    if (!std::exchange(tap->inbox->notified, true)) tap->inbox->notify();
  }
}

}  // namespace sluice::hubs
