#pragma once

#include <llhttp.h>
#include <uv.h>

#include <array>
#include <cstdint>
#include <list>
#include <span>
#include <string>

#include "wire.hpp"

namespace bench {

class Connection;

/// Connections that wait for their turn, longest waiting first.
using Queue = std::list<Connection*>;

/// What all connections share: both buffers, one timer and one idle hook.
struct Shared {
  explicit Shared(uv_loop_t* loop);

  std::array<char, std::size_t{64} * 1024> input{};
  Wire wire;
  llhttp_settings_t parser_settings{};
  Queue streaming;  // have events left and room in their socket
  uv_idle_t stream_turn{};
  Queue ticking;  // all have the same period, so first in is first due
  uv_timer_t tick_timer{};
  Queue subscribed;
};

/// One client. It owns itself and is freed when its socket closes.
class Connection {
 public:
  static void accept(uv_stream_t* listener, Shared& shared);

 private:
  friend Shared;

  explicit Connection(Shared& shared) : shared_(shared) {}
  uv_stream_t* stream() { return reinterpret_cast<uv_stream_t*>(&socket_); }

  void read(std::span<const char> bytes);
  bool respond();
  void flush() { send(shared_.wire.take()); }
  void send(std::span<char> bytes);
  void close();

  void join(Queue& queue);
  void leave_queue();

  void resume_stream();
  void stream_batch();
  static void stream_all(uv_idle_t* turn);

  void start_ticks();
  static void tick_due(uv_timer_t* timer);

  void publish(int count);

  Shared& shared_;
  uv_tcp_t socket_{};
  llhttp_t parser_{};
  std::string target_;
  Queue* queue_ = nullptr;
  Queue::iterator place_;
  int last_sent_ = 0;
  int last_wanted_ = 0;
  std::uint64_t due_ms_ = 0;
};

}  // namespace bench
