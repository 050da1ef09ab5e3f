#include <sluice/test/virtual_time.hpp>

#include <sluice/reactive/detail/mailbox.hpp>

#include <algorithm>

namespace sluice::test {

VirtualTime* VirtualTime::current() noexcept {
  Worker* worker = detail::this_thread.worker;
  return worker != nullptr && worker->replaces_all_schedulers() ? static_cast<VirtualTime*>(worker) : nullptr;
}

void VirtualTime::advance_to(Duration target) {
  while (step(target)) {
  }
  skip_to(target);
}

void VirtualTime::skip_to(Duration target) noexcept { now_ = std::max(now_, Instant(target)); }

bool VirtualTime::step(Duration limit) {
  if (!has_ready_work()) {
    free_retired();
    const Instant next = next_deadline();
    if (next == Instant::max() || next > std::max(now_, Instant(limit))) return false;
    now_ = std::max(now_, next);
  }
  take_turn();
  return true;
}

void VirtualTime::wait_for_other_threads(Instant limit) const { mailbox()->wait_until(limit); }

}  // namespace sluice::test
