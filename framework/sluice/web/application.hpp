#pragma once

#include <sluice/web/router.hpp>

#include <vector>

namespace sluice {

namespace detail {

struct PeriodicTask {
  Duration first;
  Duration period;
  /// Each subscription is one run.
  Source run;
  Where where;
};

}  // namespace detail

/// What a server runs: routes, and periodic tasks beside them. A router converts to one that has no tasks.
class Application {
  using Where = detail::Where;

 public:
  Application(RouterFunction routes);

  /// Calls `task()` each `period`, the first time after `first`, once per server and on a thread of its own, so it may
  /// block. If it returns a Mono or a Flux, the run lasts until that ends. A turn that falls during a run is skipped,
  /// and a failure is logged. Throws std::invalid_argument unless the period is more than zero.
  template <class F>
  Application& every(Duration first, Duration period, F task, Where where = Where::current()) {
    using Result = std::remove_cvref_t<decltype(detail::call(task))>;
    if constexpr (detail::IsMono<Result>) {
      return add({first, period, mono::defer(std::move(task), where).source(), where});
    } else if constexpr (detail::IsFlux<Result>) {
      return add({first, period, flux::defer(std::move(task), where).source(), where});
    } else {
      return add({first, period, mono::from_callable(std::move(task), where).source(), where});
    }
  }

  template <class F>
  Application& every(Duration period, F task, Where where = Where::current()) {
    return every(period, period, std::move(task), where);
  }

  const RouterFunction& routes() const noexcept { return routes_; }

  // For the framework.

  const std::vector<detail::PeriodicTask>& tasks() const noexcept { return tasks_; }

 private:
  Application& add(detail::PeriodicTask task);

  RouterFunction routes_;
  std::vector<detail::PeriodicTask> tasks_;
};

}  // namespace sluice
