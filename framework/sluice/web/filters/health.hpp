#pragma once

#include <sluice/web/router.hpp>

#include <string>
#include <vector>

namespace sluice {

/// Something that a service needs before it can take traffic.
struct HealthCheck {
  /// `is_up()` gives a bool, a `Mono<bool>`, or a `Mono<void>` that is up if it completes.
  /// An error, or an empty `Mono<bool>`, counts as down.
  template <class F>
  HealthCheck(std::string check_name, F is_up) : name(std::move(check_name)), result(to_mono(std::move(is_up))) {}

  std::string name;
  Mono<bool> result;

 private:
  template <class F>
  static Mono<bool> to_mono(F is_up) {
    using Result = std::invoke_result_t<const F&>;
    if constexpr (std::is_same_v<Result, Mono<void>>) {
      return mono::defer(std::move(is_up)).then_return(true);
    } else if constexpr (detail::IsMono<Result>) {
      return mono::defer(std::move(is_up));
    } else {
      return mono::from_callable([is_up = std::move(is_up)]() -> bool { return is_up(); });
    }
  }
};

struct HealthOptions {
  std::vector<HealthCheck> checks;
  std::string prefix = "/health";
  /// A check that takes longer counts as down.
  Duration timeout = std::chrono::seconds(2);
};

/// `GET /health/live`, which is 200 while the loops answer, and `GET /health/ready`, which is 503 if a check is down
/// or the server is stopping. Why a check failed goes to the log, not to the client.
RouterFunction health(HealthOptions options = {});

}  // namespace sluice
