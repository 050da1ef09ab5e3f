#include <sluice/reactive/detail/broadcast_listener.hpp>

#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/reactive/detail/worker.hpp>

#include <algorithm>

namespace sluice::detail {

BroadcastBranch::BroadcastBranch(Ref<Broadcast> broadcast, BroadcastLog::Cursor start) noexcept
    : broadcast_(std::move(broadcast)), mailbox_(Worker::current().mailbox()), cursor_(start) {}

void BroadcastBranch::wake_from_afar() noexcept {
  if (posted_.exchange(true)) return;
  mailbox_->post([self = Ref<BroadcastBranch>::share(this)] {
    self->posted_ = false;
    self->drain();
  });
}

void BroadcastBranch::drain() noexcept {
  again_ = true;
  if (std::exchange(draining_, true)) return;
  // A producer that is looping on this worker cannot be made to yield, so each of its pushes delivers one element.
  prepaid_ = true;
  while (std::exchange(again_, false) && !empty() && !ended_) run_round();
  draining_ = false;
}

void BroadcastBranch::report() noexcept {
  if (appetite() != reported_) drain();
}

void BroadcastBranch::run_round() noexcept {
  ++round_;
  const Broadcast::News news = broadcast_->exchange_news(*this, appetite());
  while (!empty() && cursor_.entry->index < news.end && !is_held_up()) {
    if (!std::exchange(prepaid_, false) && this_thread.budget <= 0) {
      if (!posted_) resume_.schedule();
      return;
    }
    this_thread.budget = std::max(this_thread.budget - size_, 0);
    BroadcastLog::Entry& entry = *std::exchange(cursor_.entry, cursor_.entry->next);
    for_each_listener([&entry](BroadcastListener& listener) { listener.offer(entry); });
    again_ = true;
  }
  if (again_ || empty() || !news.finished) return;
  const bool overtakes = news.error != nullptr && broadcast_->rules().pace == Pace::slowest;
  if (cursor_.entry->index < news.end && !overtakes) return;
  ended_ = true;
  error_ = news.error;
  for_each_listener([](BroadcastListener& listener) { listener.wake(); });
}

bool BroadcastBranch::is_held_up() const noexcept {
  const Pace pace = broadcast_->rules().pace;
  return (pace == Pace::slowest || pace == Pace::all_or_nothing) && ready_ < size_;
}

template <class F>
void BroadcastBranch::for_each_listener(F visit) noexcept {
  next_to_visit_ = listeners_.front();
  while (BroadcastListener* listener = next_to_visit_) {
    next_to_visit_ = listeners_.after(*listener);
    visit(*listener);
  }
}

void BroadcastBranch::add(BroadcastListener& listener) noexcept {
  listeners_.push_back(listener);
  ++size_;
}

void BroadcastBranch::remove(BroadcastListener& listener) noexcept {
  if (next_to_visit_ == &listener) next_to_visit_ = listeners_.after(listener);
  listener.unlink();
  if (--size_ == 0) resume_.stop();
}

void BroadcastBranch::count(int ready, int bounded) noexcept {
  ready_ += ready;
  bounded_ += bounded;
}

}  // namespace sluice::detail
