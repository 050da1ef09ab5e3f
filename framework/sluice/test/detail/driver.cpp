#include <sluice/test/detail/driver.hpp>

#include <algorithm>

namespace sluice::test::detail {

Driver::Driver(bool wants_virtual_time, Duration timeout)
    : deadline_(after(std::chrono::steady_clock::now(), timeout)) {
  if (is_virtual()) return;
  if (wants_virtual_time) {
    virtual_time_ = &own_virtual_time_.emplace();
  } else {
    real_worker_.emplace();
  }
}

Driver::~Driver() {
  // Lets a cancellation reach the source. Other subscriptions may always have work, hence the bound.
  Worker& worker = Worker::current();
  for (int turns = 0; turns < 16 && worker.has_ready_work(); ++turns) worker.take_turn();
  worker.free_retired();
}

bool Driver::has_timed_out() const noexcept { return std::chrono::steady_clock::now() >= deadline_; }

void Driver::step_towards(Instant limit) {
  if (!is_virtual()) {
    Worker::current().wait(std::min(limit, deadline_));
    Worker::current().take_turn();
  } else if (!virtual_time_->step(limit.time_since_epoch())) {
    virtual_time_->wait_for_other_threads(deadline_);
  }
}

bool Driver::pass_time_until(Instant end) {
  if (!is_virtual()) {
    const bool last_turn = now() >= end;
    step_towards(end);
    return !last_turn;
  }
  if (virtual_time_->step(end.time_since_epoch())) return true;
  virtual_time_->skip_to(end.time_since_epoch());
  return false;
}

void Driver::allow_pause(Duration pause) noexcept {
  if (!is_virtual()) deadline_ = after(deadline_, pause);
}

}  // namespace sluice::test::detail
