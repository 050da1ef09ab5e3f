#include <sluice/reactive/detail/broadcast.hpp>

#include <sluice/reactive/detail/broadcast_listener.hpp>
#include <sluice/reactive/detail/budget_loan.hpp>
#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/reactive/detail/worker.hpp>
#include <sluice/reactive/overflow_strategy.hpp>

#include <algorithm>

namespace sluice::detail {

void check(const Site& site, const BroadcastRules& rules) {
  if (rules.capacity <= 0) throw std::invalid_argument(describe(site) + ": the capacity must be at least 1");
  if (rules.history < 0 || rules.max_age < Duration::zero()) {
    throw std::invalid_argument(describe(site) + ": the history's size and age cannot be negative");
  }
}

/// Holds the lock for one change, and once it is released does what follows from the change and may run user code.
class Broadcast::Change {
 public:
  explicit Change(Broadcast& broadcast, Function<void()> first = {})
      : broadcast_(broadcast), first_(std::move(first)), lock_(broadcast.mutex_) {}
  Change(const Change&) = delete;
  Change& operator=(const Change&) = delete;

  ~Change() {
    broadcast_.log_.trim(trimmed_);
    const Demand progress = broadcast_.log_.slowest();
    const bool moved = progress != broadcast_.progress_.load(std::memory_order_relaxed);
    if (moved) broadcast_.progress_ = progress;
    lock_.unlock();
    if (first_) first_();
    if (local_) {
      const BudgetLoan loan;
      local_->drain();
    }
    if (moved) broadcast_.on_progress();
  }

  void wake_branches() noexcept {
    for (const auto& [mailbox, branch] : broadcast_.branches_) {
      if (mailbox->is_current()) {
        local_ = branch;
      } else {
        branch->wake_from_afar();
      }
    }
  }

 private:
  Broadcast& broadcast_;
  const Function<void()> first_;
  BroadcastLog::Trimmed trimmed_;
  Ref<BroadcastBranch> local_;
  std::unique_lock<std::mutex> lock_;
};

Broadcast::Broadcast(const BroadcastRules& rules) : rules_(rules) {}

Broadcast::~Broadcast() = default;

EmitResult Broadcast::push(Item item) noexcept {
  Change change(*this);
  if (const EmitResult refusal = admit(); refusal != EmitResult::ok) return refusal;
  log_.append(item);
  finished_ = rules_.single;
  change.wake_branches();
  return EmitResult::ok;
}

EmitResult Broadcast::admit() const noexcept {
  if (finished_) return EmitResult::fail_terminated;
  const Demand backlog = log_.end()->index - log_.slowest();
  if (subscribers_ == 0) {
    const bool direct = rules_.pace == Pace::all_or_nothing || rules_.pace == Pace::best_effort;
    return direct || backlog >= rules_.capacity ? EmitResult::fail_zero_subscriber : EmitResult::ok;
  }
  // Where all demand is unbounded, elements wait only for another thread, and so a burst gets more room.
  const Demand capacity = bounded_branches_ > 0 ? rules_.capacity : std::max(rules_.capacity, default_backlog);
  const bool unwanted = (rules_.pace == Pace::all_or_nothing && starved_branches_ > 0) ||
                        (rules_.pace == Pace::best_effort && ready_branches_ == 0);
  return unwanted || backlog >= capacity ? EmitResult::fail_overflow : EmitResult::ok;
}

EmitResult Broadcast::finish(std::optional<Error> error) noexcept {
  Change change(*this);
  if (finished_) return EmitResult::fail_terminated;
  finished_ = true;
  error_ = std::move(error);
  change.wake_branches();
  return EmitResult::ok;
}

std::size_t Broadcast::subscriber_count() const noexcept {
  const std::lock_guard lock(mutex_);
  return subscribers_;
}

bool Broadcast::is_exhausted() const noexcept {
  const std::lock_guard lock(mutex_);
  return finished_ && (error_ || log_.frontier() == log_.end());
}

void Broadcast::discard_under(Context context) noexcept {
  const std::lock_guard lock(mutex_);
  log_.discard_under(std::move(context));
}

void Broadcast::attach(BroadcastListener& listener) {
  const std::lock_guard lock(mutex_);
  const bool takes_backlog = rules_.pace == Pace::slowest && !error_;
  BroadcastLog::Entry* first = takes_backlog ? log_.frontier() : log_.end();
  Ref<BroadcastBranch>& branch = branches_[Worker::current().mailbox().get()];
  if (!branch) branch = make_ref<BroadcastBranch>(Ref<Broadcast>::share(this), log_.pin(first));
  // A finished history no longer ages, so a cached result is replayed whole or not at all.
  if (!finished_) log_.age();
  listener.join(branch, first->index, log_.history() != log_.end() ? log_.pin(log_.history()) : BroadcastLog::Cursor{});
  ++subscribers_;
}

void Broadcast::detach(BroadcastListener& listener, const Function<void()>& on_leave) noexcept {
  const Change change(*this, on_leave);
  --subscribers_;
  if (listener.own_cursor().entry != nullptr) log_.unpin(listener.own_cursor());
  BroadcastBranch& branch = listener.branch();
  if (!branch.empty()) return;
  count_appetite(branch, {});
  log_.unpin(branch.cursor());
  branches_.erase(branch.mailbox());
}

Broadcast::News Broadcast::exchange_news(BroadcastBranch& branch, Appetite appetite) noexcept {
  const Change change(*this);
  log_.move_pin(branch.cursor());
  count_appetite(branch, appetite);
  return {log_.end()->index, finished_, error_ ? &*error_ : nullptr};
}

BroadcastLog::Cursor Broadcast::pin(BroadcastLog::Entry& entry) {
  const std::lock_guard lock(mutex_);
  return log_.pin(&entry);
}

void Broadcast::record(BroadcastLog::Cursor& cursor, bool caught_up) noexcept {
  const Change change(*this);
  if (caught_up) {
    log_.unpin(cursor);
  } else {
    log_.move_pin(cursor);
  }
}

void Broadcast::count_appetite(BroadcastBranch& branch, Appetite appetite) noexcept {
  const Appetite before = std::exchange(branch.reported(), appetite);
  ready_branches_ += int{appetite.any_ready} - int{before.any_ready};
  starved_branches_ += int{appetite.any_starved} - int{before.any_starved};
  bounded_branches_ += int{appetite.any_bounded} - int{before.any_bounded};
}

}  // namespace sluice::detail
