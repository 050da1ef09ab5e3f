#pragma once

#include <sluice/http/limits.hpp>
#include <sluice/test/virtual_time.hpp>
#include <sluice/webtest/detail/reply.hpp>

namespace sluice {
class RouterFunction;
}

namespace sluice::test::detail {

/// What a WebTestClient is bound to.
class Destination {
 public:
  virtual ~Destination() = default;

  /// The worker on which replies arrive.
  virtual const std::shared_ptr<Mailbox>& home() const noexcept = 0;
  /// Null if time is real.
  virtual VirtualTime* time() const { return nullptr; }
  /// Starts an exchange, from the test's thread. Throws if it cannot.
  virtual void send(OutgoingRequest request, std::shared_ptr<Reply> reply, Duration timeout) = 0;
};

std::shared_ptr<Destination> router_destination(const RouterFunction& routes, const Limits& limits);

/// Throws std::invalid_argument unless `url` is `http://host[:port][/prefix]`.
std::shared_ptr<Destination> socket_destination(std::string_view url);

}  // namespace sluice::test::detail
