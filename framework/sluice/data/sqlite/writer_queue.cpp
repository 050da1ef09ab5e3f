#include <sluice/data/sqlite/writer_queue.hpp>

namespace sluice::data::sqlite {

void WriterQueue::add(Ref<Task> task) {
  const std::lock_guard lock(mutex_);
  if (task->has_started || (task->transaction && task->step != Task::Step::begin)) {
    return continuing_.push_back(std::move(task));
  }
  task->deadline = after(std::chrono::steady_clock::now(), patience_);
  waiting_.push_back(std::move(task));
}

void WriterQueue::stop() noexcept {
  const std::lock_guard lock(mutex_);
  is_stopping_ = true;
  wake();
}

std::size_t WriterQueue::waiting() const {
  const std::lock_guard lock(mutex_);
  return waiting_.size();
}

bool WriterQueue::take(Work& work, bool may_start) {
  std::unique_lock lock(mutex_);
  for (;;) {
    work.expired = take_overdue(waiting_);
    work.continuing.swap(continuing_);
    while (may_start && !waiting_.empty() && work.starting.size() < max_started_together) {
      const bool begins = waiting_.front()->step == Task::Step::begin;
      if (begins && !work.starting.empty()) break;
      work.starting.push_back(std::move(waiting_.front()));
      waiting_.pop_front();
      if (begins) break;
    }
    if (!work.expired.empty() || !work.continuing.empty() || !work.starting.empty()) return true;
    if (is_stopping_) return false;
    if (waiting_.empty() || waiting_.front()->deadline == Instant::max()) {
      woken_.wait(lock);
    } else {
      woken_.wait_until(lock, waiting_.front()->deadline);
    }
  }
}

Tasks WriterQueue::take_expired() {
  const std::lock_guard lock(mutex_);
  return take_overdue(waiting_);
}

}  // namespace sluice::data::sqlite
