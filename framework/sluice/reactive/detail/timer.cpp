#include <sluice/reactive/detail/timer.hpp>

#include <sluice/reactive/detail/dispatch.hpp>
#include <sluice/reactive/detail/worker.hpp>

#include <algorithm>
#include <bit>

namespace sluice::detail {
namespace {

void call_under(Context& saved, Callback callback) noexcept {
  // Moved out, because the callback may schedule itself again and so overwrite `saved`.
  const Context context = std::move(saved);
  const Dispatch dispatch(context);
  callback();
}

/// Waking costs a loop more than a few timers' work, so long ones are rounded up to shared moments: by at most
/// 4 ms, and a two-hundredth of their length.
Instant round_for_a_loop(Instant deadline) noexcept {
  constexpr Duration coarsest(1 << 22);
  if (deadline > Instant::max() - coarsest) return deadline;
  const Duration allowed = std::clamp((deadline - now()) / 200, Duration(1), coarsest);
  const auto step = static_cast<Duration::rep>(std::bit_floor(static_cast<std::uint64_t>(allowed.count())));
  return Instant(Duration((deadline.time_since_epoch().count() + step - 1) & -step));
}

}  // namespace

Instant now() noexcept { return Worker::current().now(); }

void Job::schedule() noexcept {
  if (linked()) return;
  context_ = Context::current();
  Worker::current().jobs_.push_back(*this);
}

void Job::schedule_at_end_of_turn() noexcept {
  if (linked()) return;
  context_ = Context::current();
  Worker::current().closing_jobs_.push_back(*this);
}

void Job::run() noexcept { call_under(context_, callback_); }

void Timer::start_at(Instant deadline) {
  stop();
  context_ = Context::current();
  Worker::current().timers_.add(*this, this_thread.is_loop ? round_for_a_loop(deadline) : deadline);
}

void Timer::stop() noexcept {
  if (running()) queue_->remove(*this);
}

Instant Timer::deadline() const noexcept { return running() ? queue_->heap_[position_].deadline : Instant::max(); }

TimerQueue::~TimerQueue() {
  for (const Entry& entry : heap_) entry.timer->queue_ = nullptr;
}

void TimerQueue::fire_next() noexcept {
  Timer& timer = *heap_.front().timer;
  remove(timer);
  call_under(timer.context_, timer.callback_);
}

void TimerQueue::add(Timer& timer, Instant deadline) {
  heap_.emplace_back();
  timer.queue_ = this;
  settle(heap_.size() - 1, {deadline, started_++, &timer});
}

void TimerQueue::remove(Timer& timer) noexcept {
  const Entry last = heap_.back();
  heap_.pop_back();
  timer.queue_ = nullptr;
  if (last.timer != &timer) settle(timer.position_, last);
}

// Four children a node: each move writes to a Timer that is probably not in cache, so a shallow heap pays.
void TimerQueue::settle(std::size_t hole, Entry entry) noexcept {
  constexpr std::size_t fan_out = 4;
  while (hole > 0 && entry.precedes(heap_[(hole - 1) / fan_out])) {
    const std::size_t parent = (hole - 1) / fan_out;
    place(hole, heap_[parent]);
    hole = parent;
  }
  for (std::size_t first = hole * fan_out + 1; first < heap_.size(); first = hole * fan_out + 1) {
    std::size_t earliest = first;
    for (std::size_t child = first + 1; child < first + fan_out && child < heap_.size(); ++child) {
      if (heap_[child].precedes(heap_[earliest])) earliest = child;
    }
    if (!heap_[earliest].precedes(entry)) break;
    place(hole, heap_[earliest]);
    hole = earliest;
  }
  place(hole, entry);
}

void TimerQueue::place(std::size_t position, Entry entry) noexcept {
  heap_[position] = entry;
  entry.timer->position_ = position;
}

}  // namespace sluice::detail
