#include <sluice/reactive/detail/mailbox.hpp>

#include <sluice/reactive/detail/worker.hpp>

namespace sluice::detail {

bool Mailbox::post(Function<void()> task) {
  const std::lock_guard lock(mutex_);
  if (closed_) return false;
  letters_.push_back({std::move(task), Context::current()});
  wake();
  return true;
}

bool Mailbox::is_current() const noexcept {
  return this_thread.worker != nullptr && this_thread.worker->mailbox().get() == this;
}

void Mailbox::hold() { holds_.fetch_add(1, std::memory_order_relaxed); }

void Mailbox::release() {
  const std::lock_guard lock(mutex_);
  if (holds_.fetch_sub(1, std::memory_order_release) == 1 && !closed_) wake();
}

std::vector<Mailbox::Letter> Mailbox::take_all() {
  const std::lock_guard lock(mutex_);
  has_mail_.store(false, std::memory_order_relaxed);
  return std::exchange(letters_, {});
}

void Mailbox::wait_until(Instant deadline) {
  std::unique_lock lock(mutex_);
  const auto woken = [this] { return has_mail(); };
  if (deadline == Instant::max()) {
    woken_.wait(lock, woken);
  } else {
    woken_.wait_until(lock, deadline, woken);
  }
}

void Mailbox::set_waker(Function<void()> waker) {
  const std::lock_guard lock(mutex_);
  waker_ = std::move(waker);
}

bool Mailbox::try_close() {
  const std::lock_guard lock(mutex_);
  closed_ = letters_.empty() && !is_held();
  return closed_;
}

void Mailbox::wake() {
  if (has_mail_.exchange(true, std::memory_order_release)) return;
  if (waker_) waker_();
  woken_.notify_one();
}

}  // namespace sluice::detail
