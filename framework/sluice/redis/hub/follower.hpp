#pragma once

#include <sluice/reactive/emitter.hpp>
#include <sluice/redis/hub/history_script.hpp>
#include <sluice/web/hub/store.hpp>

#include <list>

namespace sluice::redis {

/// Feeds a replica from the hub's stream, on a connection of its own.
/// An entry with the next sequence and the same epoch can only be the next record, so those are simply read. At
/// anything else, and after a failure or a quiet second, it asks the script whether its place is still in the history.
class Follower {
 public:
  Follower(const Endpoint& endpoint, HistoryScript& script, std::shared_ptr<hubs::Replica> replica);

  /// Emits `position` once the replica has been fed that far, or fails after the time-out for commands.
  void await(hubs::Position position, MonoEmitter<hubs::Position> out);

 private:
  struct Waiter {
    hubs::Position position;
    MonoEmitter<hubs::Position> out;
    Instant deadline;
  };

  void locate() noexcept;
  void on_located(std::uint64_t head, const Reply& answer);
  void restart(const Reply& start);
  void read();
  void on_read(const Outcome& outcome) noexcept;
  /// Returns false if the entry is not known to be the next.
  bool feed(const Reply& entry);
  void on_failure(const Error& error) noexcept;

  bool has_passed(hubs::Position position) const noexcept;
  void answer_waiters() noexcept;

  const Endpoint& endpoint_;
  HistoryScript& script_;
  const std::shared_ptr<hubs::Replica> replica_;
  Link link_{endpoint_};

  /// Changes in Redis when events are found to be lost. Empty until the replica has been started.
  std::string generation_;
  /// The last position fed in each recent epoch. The last of them is the replica's place.
  std::deque<hubs::Position> passed_{hubs::Position{}};
  std::uint64_t next_epoch_ = 0;
  /// Entries up to this one were there at `located_at_`, by Redis's clock. Later ones are taken to be new.
  std::uint64_t located_head_ = 0;
  std::chrono::milliseconds located_at_{};

  /// False from a failure until the place has been checked again.
  bool is_following_ = false;
  /// What has kept it from reading, if that is not an outage.
  std::optional<Error> refusal_;
  std::list<Waiter> waiters_;
  detail::Timer retry_{detail::callback<&Follower::locate>(this)};
  detail::Timer waiter_expiry_{detail::callback<&Follower::answer_waiters>(this)};
};

}  // namespace sluice::redis
