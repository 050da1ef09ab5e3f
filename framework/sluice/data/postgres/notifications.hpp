#pragma once

#include <sluice/data/postgres/pool.hpp>
#include <sluice/reactive/detail/stage.hpp>

namespace sluice::data::postgres {

class Switchboard;

/// A database's LISTEN subscriptions. They share one of the pool's connections, on the background loop, for as long as
/// there are any. Safe from any thread.
class Notifications {
 public:
  /// A subscriber that is this far behind gets an OverflowError.
  static constexpr std::size_t most_waiting = 10'000;

  explicit Notifications(std::shared_ptr<Pool> pool);

  /// Emits a Notification with no channel once the server is listening, and then those sent to `channel`.
  /// Fails if the connection is lost, since some may then have been missed.
  void listen(const std::string& channel, Receiver& down) const noexcept;

 private:
  const std::shared_ptr<Switchboard> switchboard_;
};

}  // namespace sluice::data::postgres
