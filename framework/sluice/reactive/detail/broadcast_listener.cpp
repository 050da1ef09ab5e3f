#include <sluice/reactive/detail/broadcast_listener.hpp>

#include <algorithm>

namespace sluice::detail {

BroadcastListener::~BroadcastListener() { leave(); }

void BroadcastListener::join(Ref<BroadcastBranch> branch, Demand first, BroadcastLog::Cursor history) noexcept {
  branch_ = std::move(branch);
  first_ = std::max(first, branch_->cursor().entry->index);
  own_ = history;
  branch_->add(*this);
  update_appetite();
}

void BroadcastListener::start(Function<void()> on_leave) noexcept {
  on_leave_ = std::move(on_leave);
  drain();
  branch_->drain();
}

void BroadcastListener::offer(BroadcastLog::Entry& entry) noexcept {
  if (own_.entry != nullptr) {
    // It may have stopped only because the branch had not yet come this far.
    if (demand_ > 0) wake();
    return;
  }
  if (entry.index < first_) return;
  const ContextScope scope(context_);
  HeldItem value;
  if (!sending_ && owed_.empty() && claim()) {
    if (copy(entry, value)) send(value.take());
    if (!done()) update_appetite();
  } else if (branch_->broadcast().rules().pace == Pace::own) {
    own_ = branch_->broadcast().pin(entry);
    drain();
  } else if ((ready_ || branch_->round() <= owed_until_) && copy(entry, value)) {
    owed_.push(value.item());
    drain();
  }
}

void BroadcastListener::wake() noexcept {
  const ContextScope scope(context_);
  drain();
}

void BroadcastListener::pump() noexcept {
  // A request from inside `on_next` is taken up when that returns.
  if (!linked() || sending_) return;
  while (!owed_.empty() && may_produce()) send(owed_.pop());
  if (own_.entry != nullptr) catch_up();
  if (done()) return;
  update_appetite();
  if (branch_->has_ended() && own_.entry == nullptr && owed_.empty()) return end(branch_->error());
  branch_->report();
}

void BroadcastListener::catch_up() noexcept {
  const auto is_behind = [this] { return own_.entry->index < std::max(first_, branch_->cursor().entry->index); };
  while (!done() && is_behind() && may_produce()) {
    HeldItem value;
    if (copy(*std::exchange(own_.entry, own_.entry->next), value)) send(value.take());
  }
  if (done()) return;
  const bool caught_up = !is_behind();
  if (caught_up) first_ = own_.entry->index;
  branch_->broadcast().record(own_, caught_up);
}

bool BroadcastListener::copy(BroadcastLog::Entry& entry, HeldItem& into) noexcept {
  try {
    branch_->broadcast().rules().copy(entry.value.item(), into);
  } catch (...) {
    const Error error = Error::current();
    end(&error);
    return false;
  }
  // Reading first keeps the workers from fighting over the cache line.
  if (!entry.delivered.load(std::memory_order_relaxed)) entry.delivered.store(true, std::memory_order_relaxed);
  return true;
}

void BroadcastListener::send(HeldItem value) noexcept {
  sending_ = true;
  emit(value.item());
  sending_ = false;
  if (branch_->broadcast().rules().single && !done()) end(nullptr);
}

void BroadcastListener::update_appetite() noexcept {
  const bool ready = std::cmp_greater(demand_, owed_.size());
  const bool bounded = demand_ != unbounded;
  if (ready == ready_ && bounded == bounded_) return;
  // The Broadcast hears of this when the next round starts, and that round brings what it accepted until then.
  if (ready_ && !ready) owed_until_ = branch_->round() + 1;
  branch_->count(int{ready} - int{ready_}, int{bounded} - int{bounded_});
  ready_ = ready;
  bounded_ = bounded;
}

void BroadcastListener::on_cancel() noexcept {
  owed_.discard();
  leave();
}

void BroadcastListener::end(const Error* error) noexcept {
  leave();
  if (done()) return;
  if (error != nullptr) {
    fail(*error);
  } else {
    complete();
  }
}

void BroadcastListener::leave() noexcept {
  if (!linked()) return;
  branch_->count(-int{ready_}, -int{bounded_});
  branch_->remove(*this);
  branch_->broadcast().detach(*this, on_leave_);
  branch_->report();
}

}  // namespace sluice::detail
