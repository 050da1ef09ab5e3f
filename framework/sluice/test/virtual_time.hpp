#pragma once

#include <sluice/reactive/detail/worker.hpp>
#include <sluice/reactive/duration.hpp>

namespace sluice::test {

/// While one exists, whatever its thread subscribes to runs on a clock that moves only when told to.
/// That includes work sent to other schedulers. Subscriptions still running at its end are cancelled.
/// Its functions are for the test's own code, not for a pipeline's callbacks. `block()` stays in real time.
class VirtualTime final : private detail::Worker {
 public:
  VirtualTime() = default;
  ~VirtualTime() override { shut_down(); }

  /// The one that the calling thread is under, if any.
  static VirtualTime* current() noexcept;

  /// The time since this was made.
  Duration elapsed() const noexcept { return now_.time_since_epoch(); }

  /// Runs all that is due up to `elapsed() + step`, in order, and leaves the clock there.
  void advance_by(Duration step) { advance_to(detail::after(now_, step).time_since_epoch()); }
  void advance_to(Duration target);

  /// Takes one turn, first moving the clock to the next timer if nothing is ready and that is not past `limit`.
  /// Returns false if there was nothing to do.
  bool step(Duration limit = forever);

  /// Moves the clock forward to `target` without running anything.
  void skip_to(Duration target) noexcept;

  /// Sleeps, in real time, until another thread sends work or `limit` passes.
  void wait_for_other_threads(Instant limit) const;

 private:
  Instant now() const noexcept override { return now_; }
  bool replaces_all_schedulers() const noexcept override { return true; }

  Instant now_;
  Scope scope_{*this};
};

}  // namespace sluice::test
