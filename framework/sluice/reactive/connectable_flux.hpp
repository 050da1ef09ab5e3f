#pragma once

#include <sluice/reactive/operators/share.hpp>

namespace sluice {

/// A Flux whose subscribers all hear one run of its source, which starts only when it is connected.
/// The run lives on the scheduler that connected it; each subscriber is signalled on its own.
template <class T>
class [[nodiscard]] ConnectableFlux : public Flux<T> {
  using Where = detail::Where;

 public:
  explicit ConnectableFlux(detail::Ref<const detail::Connectable> shared) noexcept
      : Flux<T>(detail::Source(shared)), shared_(std::move(shared)) {}

  /// Starts the source, unless it is running. Disposing of the result cancels it, and its subscribers then get a
  /// DisconnectedError.
  Disposable connect() const { return shared_->connect(); }

  /// Connects when the `count`-th subscriber comes, or now if that is 0, and stays connected when they leave.
  Flux<T> auto_connect(Demand count = 1, Where where = Where::current()) const {
    return Flux<T>(shared_->auto_connect({"auto_connect", where}, count));
  }

  /// Connects when `count` subscribers are there, and disconnects once there has been none for `grace`.
  Flux<T> ref_count(Demand count = 1, Duration grace = {}, Where where = Where::current()) const {
    return Flux<T>(shared_->ref_count({"ref_count", where}, count, grace));
  }

 private:
  detail::Ref<const detail::Connectable> shared_;
};

template <class T>
inline constexpr bool detail::is_instance_of<ConnectableFlux<T>, Flux> = true;

}  // namespace sluice
