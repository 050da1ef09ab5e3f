#pragma once

#include <sluice/reactive/emitter.hpp>
#include <sluice/redis/detail/link.hpp>
#include <sluice/redis/message.hpp>

#include <map>
#include <set>

namespace sluice::redis {

/// One subscriber to a channel or a pattern.
struct ChannelReader {
  /// Whether it is a pattern, and its text.
  std::pair<bool, std::string> target;
  /// Whether it gets an empty element when Redis confirms the subscription.
  bool wants_confirmation;
  FluxEmitter<std::optional<Message<>>> out;
  bool is_confirmed = false;
};

/// All of a client's pub/sub, on one connection.
class Subscriptions final : Link::Listener {
 public:
  explicit Subscriptions(const Endpoint& endpoint) noexcept : endpoint_(endpoint) {}

  void add(const std::shared_ptr<ChannelReader>& reader);
  void remove(const std::shared_ptr<ChannelReader>& reader);

 private:
  bool take_push(const Reply& reply) noexcept override;
  void on_lost(const Error& error) noexcept override;
  void check_connection() noexcept;

  const Endpoint& endpoint_;
  std::map<std::pair<bool, std::string>, std::set<std::shared_ptr<ChannelReader>>> readers_;
  Link link_{endpoint_, this};
  detail::Timer next_check_{detail::callback<&Subscriptions::check_connection>(this)};
};

}  // namespace sluice::redis
