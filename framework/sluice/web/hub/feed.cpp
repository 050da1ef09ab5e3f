#include <sluice/web/hub/feed.hpp>

#include <sluice/reactive/detail/worker.hpp>

namespace sluice::hubs {
namespace {

/// Few enough that their connections are still in the nearest cache when they are written, and enough that the poll
/// between turns is a small cost.
constexpr int wakes_per_turn = 32;

/// Past this the windows are emptied, and whoever has not read them yet reads the history.
constexpr std::size_t most_window_bytes = std::size_t{1024} * 1024;

}  // namespace

detail::Ref<Feed> Feed::of(const std::shared_ptr<Core>& core) {
  const detail::Mailbox* home = detail::Worker::current().mailbox().get();
  if (Feed* feed = core->feed_on(home)) return detail::Ref<Feed>::share(feed);
  return detail::make_ref<Feed>(core);
}

Feed::Feed(std::shared_ptr<Core> core) : core_(std::move(core)), home_(detail::Worker::current().mailbox()) {
  collect_news();
  core_->set_feed(home_.get(), this);
}

Feed::~Feed() {
  *self_ = nullptr;
  core_->set_feed(home_.get(), nullptr);
}

void Feed::add(Watch& watch, std::string_view topic) {
  auto found = lines_.find(topic);
  if (found == lines_.end()) {
    auto line = std::make_unique<Line>();
    line->name = topic;
    line->inbox = this;
    line->filled.line = line.get();
    const std::string_view key = line->name;
    found = lines_.emplace(key, std::move(line)).first;
    core_->history().attach(*found->second, topic);
  }
  watch.tap = found->second.get();
  ++watch.tap->watches;
  watch.tap->resting.push_back(watch);
}

void Feed::remove(Watch& watch) noexcept {
  watch.unlink();
  auto& line = static_cast<Line&>(*watch.tap);
  if (--line.watches > 0) return;
  core_->history().detach(line);
  lines_.erase(lines_.find(line.name));
}

void Feed::notify() noexcept {
  // The publisher's Context is nothing to do with the subscribers.
  const ContextScope no_context;
  if (home_->is_current()) return turn_.schedule();
  home_->post([self = self_] {
    if (*self != nullptr) (*self)->turn_.schedule();
  });
}

void Feed::take_turn() noexcept {
  if (window_bytes_ > most_window_bytes) empty_windows();
  collect_news();
  for (int woken = 0; woken < wakes_per_turn && detail::this_thread.budget > 0 && !to_wake_.empty(); ++woken) {
    Watch& watch = *to_wake_.front();
    watch.tap->resting.push_back(watch);
    if (const Watch* next = to_wake_.front()) __builtin_prefetch(next->wake.object);
    watch.wake();
  }
  if (to_wake_.empty()) return empty_windows();
  turn_.schedule();
}

void Feed::collect_news() {
  const History::News news = core_->history().collect(*this, changed_);
  window_bytes_ += news.bytes;
  generation_ = news.generation;
  for (Tap* tap : changed_) {
    to_wake_.splice_back(tap->resting);
    filled_.push_back(static_cast<Line*>(tap)->filled);
  }
  changed_.clear();
}

void Feed::empty_windows() noexcept {
  while (const Filled* filled = filled_.pop_front()) filled->line->window.clear(filled->line->window.end());
  window_bytes_ = 0;
}

}  // namespace sluice::hubs
