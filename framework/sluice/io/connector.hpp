#pragma once

#include <sluice/io/descriptor.hpp>
#include <sluice/io/descriptor_watch.hpp>
#include <sluice/io/name_lookup.hpp>
#include <sluice/reactive/detail/timer.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

struct sockaddr_storage;

namespace sluice::io {

/// One attempt to open a TCP connection from the current loop. It looks a name up on another thread, and tries each
/// of its addresses in turn. Destroying it gives up, and is allowed inside either event.
class Connector final : private NameWaiter {
 public:
  /// One of these is called, once, and never from inside the constructor.
  class Events {
   public:
    virtual void on_connected(Descriptor socket) noexcept = 0;
    virtual void on_connect_failed(std::string reason) noexcept = 0;

   protected:
    ~Events() = default;
  };

  /// An IPv6 `host` has no brackets. `timeout` covers the look-up and all the addresses.
  Connector(const std::string& host, std::uint16_t port, Duration timeout, Events& events);
  Connector(const Connector&) = delete;
  Connector& operator=(const Connector&) = delete;
  ~Connector();

 private:
  void on_addresses(const addrinfo* first, const char* failure) noexcept override;
  void try_next_address() noexcept;
  /// Throws std::system_error.
  void begin_connecting(const sockaddr_storage& address);
  void on_writable() noexcept;
  void stop_waiting() noexcept;

  Events& events_;
  const Instant deadline_;
  /// Those still to try.
  std::vector<sockaddr_storage> addresses_;
  /// What is reported if nothing more happens.
  std::string failure_;
  Descriptor socket_;
  std::optional<DescriptorWatch> watch_;
  detail::Timer next_address_{detail::callback<&Connector::try_next_address>(this)};
};

}  // namespace sluice::io
