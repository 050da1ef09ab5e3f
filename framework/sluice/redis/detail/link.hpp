#pragma once

#include <sluice/reactive/emitter.hpp>
#include <sluice/redis/detail/backlog.hpp>
#include <sluice/redis/detail/connection.hpp>

#include <deque>

namespace sluice::redis {

struct Outcome {
  Reply reply;
  std::optional<Error> error;
};

/// A failure of Redis is no news to a subscriber that has left, so it is not logged as a dropped error.
inline void fail_unless_cancelled(const detail::Emitter& out, const Error& error) noexcept {
  if (!out.is_cancelled()) out.error(error);
}

/// Must not throw.
using OnOutcome = detail::Function<void(Outcome)>;

/// Pipelines requests, in order, over one connection on the current loop. It connects whenever a request is waiting,
/// backing off after failures, and never sends one twice.
class Link final : Connection::Events {
 public:
  /// For a connection on which Redis also speaks unasked.
  class Listener {
   public:
    /// Returns false, and leaves `reply` alone, if it answers a request.
    virtual bool take_push(const Reply& reply) noexcept = 0;
    virtual void on_lost(const Error& error) noexcept = 0;

   protected:
    ~Listener() = default;
  };

  explicit Link(const Endpoint& endpoint, Listener* listener = nullptr) noexcept
      : endpoint_(endpoint), listener_(listener) {}

  /// Calls `done` once, with the first error or else the last reply; in this call if the link is full.
  void send(Encoded request, Duration timeout, OnOutcome done);
  void send(const Command& command, OnOutcome done) {
    send(encode(command), endpoint_.settings.command_timeout, std::move(done));
  }

 private:
  struct Request {
    /// Its count of commands goes down as they are answered.
    Encoded encoded;
    Instant deadline;
    OnOutcome done;
    std::optional<Error> error;
  };

  void on_ready() noexcept override;
  void on_reply(Reply reply) noexcept override;
  void on_closed(const Breakdown& breakdown) noexcept override;

  void advance() noexcept;
  void back_off() noexcept;
  void expire() noexcept;
  void finish(const Request& request, Outcome outcome) noexcept;
  void fail(const std::deque<Request>& requests, const Error& error) noexcept;
  std::string unreachable() const;

  const Endpoint& endpoint_;
  Listener* const listener_;
  Backlog backlog_{endpoint_};
  std::deque<Request> unsent_;
  std::deque<Request> sent_;
  Connection connection_{endpoint_, *this};
  bool was_ready_ = false;
  /// Why the last attempt to connect failed, until one succeeds.
  std::string failure_;
  Duration pause_{};
  detail::Timer retry_{detail::callback<&Link::advance>(this)};
  /// Fires no later than the earliest deadline.
  detail::Timer expiry_{detail::callback<&Link::expire>(this)};
};

}  // namespace sluice::redis
