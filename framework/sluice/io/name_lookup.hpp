#pragma once

#include <sluice/reactive/detail/list.hpp>

#include <cstdint>
#include <string>

struct addrinfo;

namespace sluice::io {

/// Waits for a name's addresses, which are looked up on another thread. All who ask for the same one on a loop
/// meanwhile share the look-up, so a burst of connections costs one query.
class NameWaiter : public detail::ListLink {
 public:
  /// Called once, and never from inside `look_up`. With no addresses, `failure` says why.
  virtual void on_addresses(const addrinfo* first, const char* failure) noexcept = 0;

 protected:
  ~NameWaiter() { stop_looking_up(); }

  /// Returns false if that is no host name.
  bool look_up(const std::string& host, std::uint16_t port);
  void stop_looking_up() noexcept;

 private:
  struct Query;

  Query* query_ = nullptr;
};

}  // namespace sluice::io
