#pragma once

#include <soak/site.hpp>

#include <memory>

namespace soak {

/// Long-lived event streams: half follow a hub, and half have a timer each. It throws for any wrong or missing event.
class Audience {
 public:
  Audience(const Site& site, std::size_t size, std::uint64_t seed);
  ~Audience();

  /// Publishes an event and reads every stream. About one in a hundred leaves first, and comes back afterwards.
  void play_round();
  /// Checks that each timer is still running, and has every stream leave.
  void disperse();

  std::uint64_t events() const noexcept { return events_; }

 private:
  struct Member;

  void join(Member& member, const std::string& last_event_id);
  void read_tick(Member& member);
  std::string next_frame(Member& member);
  std::string publish(const std::string& data);

  const Site& site_;
  Dice dice_;
  std::vector<Member> members_;
  std::string latest_id_;
  std::uint64_t events_ = 0;
};

}  // namespace soak
