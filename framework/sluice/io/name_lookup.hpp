#pragma once

#include <cstdint>
#include <memory>
#include <string>

struct addrinfo;

namespace sluice::io {

/// Waits on a loop for a name's addresses, which are looked up on another thread. All who ask for the same one
/// meanwhile share the look-up, so a burst of connections costs one query.
class NameWaiter {
 public:
  /// Called once, and never from inside `look_up`. With no addresses, `failure` says why.
  virtual void on_addresses(const addrinfo* first, const char* failure) noexcept = 0;

 protected:
  ~NameWaiter() { stop_looking_up(); }

  /// Returns false if no thread can be started for it.
  bool look_up(const std::string& host, std::uint16_t port);
  bool is_looking_up() const noexcept { return ticket_ != nullptr; }
  void stop_looking_up() noexcept;

 private:
  struct Ticket;
  class Resolver;

  std::shared_ptr<Ticket> ticket_;
};

}  // namespace sluice::io
