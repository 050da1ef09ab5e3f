#pragma once

#include <sluice/reactive/detail/recipe.hpp>
#include <sluice/reactive/error.hpp>

#include <atomic>

namespace sluice::detail {

/// Guards a source that gives its contents away, and so can serve one subscription.
class OneShot {
 public:
  /// Throws IllegalStateError on every call but the first.
  void use(const Site& site) const {
    if (used_.exchange(true)) {
      throw IllegalStateError(describe(site) +
                              " holds values that cannot be copied, so it can be subscribed only once; "
                              "wrap it in defer() to make new ones each time");
    }
  }

  bool is_used() const noexcept { return used_.load(std::memory_order_relaxed); }

 private:
  mutable std::atomic<bool> used_ = false;
};

}  // namespace sluice::detail
