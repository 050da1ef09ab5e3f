#pragma once

#include <sluice/reactive/detail/caller_worker.hpp>
#include <sluice/test/detail/namespace.hpp>
#include <sluice/test/virtual_time.hpp>

#include <optional>

namespace sluice::test::detail {

/// Runs a pipeline's turns on the calling thread, in real or virtual time, with a limit in real time.
class Driver {
 public:
  /// A VirtualTime that the thread already has is used, whatever `wants_virtual_time` says.
  Driver(bool wants_virtual_time, Duration timeout);
  ~Driver();

  bool is_virtual() const noexcept { return virtual_time_ != nullptr; }
  bool has_timed_out() const noexcept;

  /// Takes one turn, or waits for one, going no further than `limit` on the pipeline's clock.
  void step_towards(Instant limit);
  /// Does the same, and returns false once `end` has come and all that was due by then has run.
  bool pass_time_until(Instant end);
  /// Keeps a pause that the script asks for from counting against the time-out.
  void allow_pause(Duration pause) noexcept;

 private:
  std::optional<CallerWorker> real_worker_;
  std::optional<VirtualTime> own_virtual_time_;
  VirtualTime* virtual_time_ = VirtualTime::current();
  Instant deadline_;
};

}  // namespace sluice::test::detail
