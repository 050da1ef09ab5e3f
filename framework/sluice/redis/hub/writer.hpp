#pragma once

#include <sluice/redis/hub/follower.hpp>

#include <variant>

namespace sluice::redis {

/// A record to store, or a request for the position of the last one.
struct HubOperation {
  std::string topic;
  std::string name;
  std::string data;
  bool completes_topic = false;
  std::variant<MonoEmitter<void>, MonoEmitter<hubs::Position>> out;
};

/// Sends a hub's operations in order, on a connection of its own. Those of one turn, or that arrive while Redis is
/// answering, go together as the next batch.
class Writer {
 public:
  Writer(const Endpoint& endpoint, HistoryScript& script, Follower& follower) noexcept
      : endpoint_(endpoint), script_(script), follower_(follower) {}

  void submit(HubOperation operation);

 private:
  struct Queued {
    HubOperation operation;
    std::size_t bytes;
  };

  void send_batch() noexcept;
  void on_results(const Reply& results);
  void on_failure(const Error& error) noexcept;
  HubOperation take_oldest() noexcept;

  const Endpoint& endpoint_;
  HistoryScript& script_;
  Follower& follower_;
  Link link_{endpoint_};
  Backlog backlog_{endpoint_};
  std::deque<Queued> queue_;
  /// How many at the front of the queue are with the link.
  std::size_t in_flight_ = 0;
  detail::Job next_batch_{detail::callback<&Writer::send_batch>(this)};
};

}  // namespace sluice::redis
