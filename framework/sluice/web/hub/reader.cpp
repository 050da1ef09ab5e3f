#include <sluice/web/hub/reader.hpp>

#include <algorithm>

namespace sluice::hubs {

Reader::Reader(const Selection& selection, detail::Callback wake)
    : takes_runs_(selection.takes_runs && selection.topics.size() == 1 && !selection.accepts && !selection.latest_only),
      feed_(Feed::of(selection.core)),
      selection_(selection) {
  if (selection.topics.size() > 1) {
    several_watches_ = std::make_unique<Watch[]>(selection.topics.size());
    watches_ = {several_watches_.get(), selection.topics.size()};
  }
  for (std::size_t i = 0; i < selection.topics.size(); ++i) {
    watches_[i].wake = wake;
    feed_->add(watches_[i], selection.topics[i]);
  }
  ++selection.core->subscribers;
}

Reader::~Reader() {
  for (Watch& watch : watches_) feed_->remove(watch);
  --selection_.core->subscribers;
}

bool Reader::seek(Position position) {
  const std::optional<Cursor> located = history().locate(position);
  if (located) cursor_ = *located;
  return located.has_value();
}

bool Reader::skip_expired_through(std::uint64_t sequence) {
  const Cursor oldest = history().oldest();
  const bool moves = oldest.generation == cursor_.generation && oldest.position.sequence <= sequence &&
                     oldest.position.sequence > cursor_.position.sequence;
  if (moves) cursor_ = oldest;
  return moves;
}

Found Reader::peek() {
  Found found = peek_in_order();
  if (selection_.latest_only && (found.entry != nullptr || found.kind == Found::Kind::gap)) return peek_latest();
  if (found.entry != nullptr && !accepts(*found.entry)) {
    pass(*found.entry);
    found.kind = Found::Kind::skipped;
  }
  return found;
}

bool Reader::is_ending() const noexcept {
  return std::all_of(watches_.begin(), watches_.end(), [](const Watch& watch) { return watch.tap->window.completed; });
}

Found Reader::peek_in_order() {
  if (cursor_.generation == feed_->generation()) {
    Found found =
        find_next(watches_, cursor_.position.sequence, [](const Tap& tap) -> const TopicLog& { return tap.window; });
    if (found.kind != Found::Kind::gap) return found;
  }
  return history().next(watches_, cursor_);
}

// Of each topic's latest wanted event, the earliest goes first: the cursor then passes only what is superseded.
Found Reader::peek_latest() {
  History::Latest latest = history().latest(watches_, cursor_);
  Found earliest{Found::Kind::skipped};
  for (std::size_t i = 0; i < latest.events.size(); ++i) {
    Found& found = latest.events[i];
    while (found.entry != nullptr && !accepts(*found.entry)) {
      found = history().last_up_to(*watches_[i].tap, cursor_, found.entry->position.sequence - 1);
    }
    if (found.kind == Found::Kind::gap) return std::move(found);
    if (found.entry == nullptr) continue;
    if (earliest.entry == nullptr || found.entry->position.sequence < earliest.entry->position.sequence) {
      earliest = std::move(found);
    }
  }
  if (earliest.entry == nullptr) cursor_.position = latest.head;
  return earliest;
}

}  // namespace sluice::hubs
