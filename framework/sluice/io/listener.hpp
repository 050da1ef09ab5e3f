#pragma once

#include <sluice/io/address.hpp>
#include <sluice/io/descriptor.hpp>
#include <sluice/io/descriptor_watch.hpp>
#include <sluice/reactive/detail/timer.hpp>

#include <cstdint>
#include <string>

namespace sluice::io {

struct ListeningSocket {
  Descriptor descriptor;
  Address address;
};

/// Binds and listens, on any thread. Port 0 picks a free one. Throws std::runtime_error naming the address.
/// The port is never shared with another socket.
ListeningSocket listen_on(const std::string& host, std::uint16_t port);

/// Accepts connections on the current loop. While there is no room for more, they wait in the kernel's queue.
class Listener {
 public:
  class Events {
   public:
    virtual bool has_room_for_connection() noexcept = 0;
    virtual void on_connection(Descriptor socket, const Address& peer) noexcept = 0;

   protected:
    ~Events() = default;
  };

  Listener(Descriptor listening, Events& events);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

 private:
  void resume() noexcept;
  void accept_waiting() noexcept;
  void pause(const std::string& reason) noexcept;

  Descriptor listening_;
  Events& events_;
  DescriptorWatch watch_{listening_.get(), detail::callback<&Listener::accept_waiting>(this)};
  detail::Timer retry_{detail::callback<&Listener::resume>(this)};
  Instant next_warning_;
};

}  // namespace sluice::io
