#pragma once

#include <sluice/reactive/flux.hpp>
#include <sluice/reactive/mono.hpp>
#include <sluice/redis/command.hpp>
#include <sluice/redis/errors.hpp>
#include <sluice/redis/message.hpp>
#include <sluice/redis/reply.hpp>
#include <sluice/redis/settings.hpp>
#include <sluice/web/hub/codec.hpp>

namespace sluice::redis {

struct Encoded;

/// A cheap handle to one Redis server, safe on any thread. Its copies share at most three connections, each opened
/// when first needed: for commands, for blocking commands and for pub/sub.
/// A command is sent each time its Mono is subscribed, and at no other time. One thread's commands keep their order.
/// A value is stored as it is if it is a string, and otherwise as JSON.
class Client {
 public:
  /// Takes `redis://[[user]:password@]host[:port][/database]`, or throws std::invalid_argument. It does not connect.
  explicit Client(std::string_view url, const Settings& settings = {});

  /// The same connections, with another time-out for commands, which may be `forever`.
  Client with_timeout(Duration command_timeout) const;

  /// Any command, as in `command({"INCRBY", key, 5})`. One that would change the shared connection, such as SELECT,
  /// fails with std::invalid_argument.
  Mono<Reply> command(const Command& command) const;

  /// Runs the commands between MULTI and EXEC, and gives the array of their replies.
  Mono<Reply> transaction(std::vector<Command> commands) const;

  /// Empty if there is no such key. Fails with json::ParseError if it does not hold a `T`.
  template <class T = std::string>
  Mono<T> get(std::string_view key) const {
    return get_bytes(key).map(&decode<T>);
  }

  /// The key is deleted after `expiry`, which is rounded up to a millisecond.
  template <class T>
  Mono<void> set(std::string_view key, const T& value, Duration expiry = forever) const {
    return set_bytes(key, hubs::encode(value).view(), expiry);
  }

  /// Gives whether there was such a key.
  Mono<bool> remove(std::string_view key) const;

  /// Gives the number of connections that Redis sent it to.
  template <class T>
  Mono<std::int64_t> publish(std::string_view channel, const T& value) const {
    return command({"PUBLISH", channel, hubs::encode(value).view()}).map(&Reply::as_integer);
  }

  /// What is published to the channel from now on. Redis keeps nothing for a subscriber that is away, so a lost
  /// connection fails the stream with a ConnectionError; subscribing again reconnects.
  template <class T = std::string>
  Flux<T> subscribe(std::string_view channel, SubscribeOptions options = {}) const {
    return messages(channel, false, std::move(options)).map([](Message<> raw) {
      return decode<T>(std::move(raw.data));
    });
  }

  /// The same for every channel that matches a pattern such as `orders.*`.
  template <class T = std::string>
  Flux<Message<T>> psubscribe(std::string_view pattern, SubscribeOptions options = {}) const {
    return messages(pattern, true, std::move(options)).map([](Message<> raw) {
      return Message<T>{std::move(raw.channel), decode<T>(std::move(raw.data))};
    });
  }

 private:
  class Shared;

  template <class T>
  static T decode(std::string bytes) {
    if constexpr (std::is_same_v<T, std::string>) {
      return bytes;
    } else {
      return json::parse<T>(bytes).value();
    }
  }

  Mono<Reply> send(Encoded request, bool blocks) const;
  Mono<std::string> get_bytes(std::string_view key) const;
  Mono<void> set_bytes(std::string_view key, std::string_view bytes, Duration expiry) const;
  Flux<Message<>> messages(std::string_view name, bool is_pattern, SubscribeOptions options) const;

  std::shared_ptr<const Shared> shared_;
  Duration timeout_;
};

}  // namespace sluice::redis
