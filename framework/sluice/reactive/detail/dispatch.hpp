#pragma once

#include <sluice/reactive/context.hpp>

#include <cstdint>
#include <string_view>

namespace sluice::detail {

/// The Context key under which a server names the route that a pipeline serves.
inline constexpr std::string_view route_key = "sluice.route";

/// One call from a worker into user code. It makes the code's Context current, and logs a warning if the call
/// holds a shared thread for over 100 ms. The Context must outlive it.
class Dispatch {
 public:
  explicit Dispatch(const Context& context) noexcept;
  explicit Dispatch(Context&&) = delete;
  ~Dispatch();

  /// To be called before a loop sleeps, so that the next call is not charged with the wait.
  static void before_waiting() noexcept;

 private:
  ContextScope scope_;
  /// Negative if this call is not being timed.
  std::int64_t started_ms_ = -1;
};

}  // namespace sluice::detail
