#pragma once

#include <memory>
#include <utility>

namespace sluice {

namespace detail {
class RootHandle;
}

/// Stops a `subscribe()`. Safe from any thread. Dropping it leaves the subscription running.
class Disposable {
 public:
  Disposable() noexcept = default;
  explicit Disposable(std::shared_ptr<detail::RootHandle> handle) noexcept : handle_(std::move(handle)) {}

  /// Cancels. No further callback starts. From another thread one may be under way, and the source stops soon after.
  void dispose() const;
  /// Whether the subscription has ended or been cancelled.
  bool is_disposed() const noexcept;

 private:
  std::shared_ptr<detail::RootHandle> handle_;
};

}  // namespace sluice
