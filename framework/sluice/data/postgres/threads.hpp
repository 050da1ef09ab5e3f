#pragma once

#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/reactive/operators/hop.hpp>

namespace sluice::data::postgres {

/// The loop that serves subscribers that are not on one, and all listeners. It starts at the first call.
const std::shared_ptr<sluice::detail::Mailbox>& background_loop();

/// The current worker if it is a loop, and otherwise the background one.
const std::shared_ptr<sluice::detail::Mailbox>& nearest_loop();

/// Calls `start(receiver)` on `loop`, to open a stage whose signals reach `down` on the current worker.
template <class Start>
void subscribe_on_loop(const std::shared_ptr<sluice::detail::Mailbox>& loop, sluice::detail::Receiver& down,
                       Start start) noexcept {
  if (loop->is_current()) return start(down);
  sluice::detail::subscribe_at(loop, sluice::detail::make_source({}, std::move(start)), down);
}

/// For libpq's calls that block. They have threads of their own, since all of `bounded_elastic()` may be waiting for
/// a connection. Returns false, and drops the task, if there is no thread for it or the process is exiting.
bool run_blocking(sluice::detail::Function<void()> task) noexcept;

}  // namespace sluice::data::postgres
