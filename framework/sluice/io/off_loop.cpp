#include <sluice/io/off_loop.hpp>

#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/reactive/detail/thread_state.hpp>
#include <sluice/reactive/error.hpp>
#include <sluice/reactive/scheduler.hpp>

namespace sluice::io {

void run_off_loop(detail::Function<void()> task) noexcept {
  detail::call_or_drop_error([&task] {
    if (!detail::this_thread.must_not_block) return task();
    bounded_elastic().pool()->lease().mailbox->post(std::move(task));
  });
}

}  // namespace sluice::io
