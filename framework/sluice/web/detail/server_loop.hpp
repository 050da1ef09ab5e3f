#pragma once

#include <sluice/http/connection.hpp>
#include <sluice/io/loop.hpp>
#include <sluice/web/detail/dispatcher.hpp>

#include <atomic>
#include <optional>

namespace sluice::detail {

/// What a server's loops share. None of it is touched by a request without a body.
struct ServerCounts {
  std::atomic<std::size_t> connections = 0;
  std::atomic<std::size_t> collected_bytes = 0;
  std::atomic<bool> stopping = false;
};

/// One of a server's event loops, with its connections and its own copy of the routes.
class ServerLoop final : private http::ConnectionHost {
 public:
  ServerLoop(const RouterFunction& router, const Limits& limits, std::optional<io::TlsContext> tls,
             std::shared_ptr<ServerCounts> counts);
  ~ServerLoop();

  io::Loop& loop() noexcept { return loop_; }

  // From any thread.

  void adopt(io::Descriptor socket, const io::Address& peer);
  /// Winds its connections down, and ends the loop when they and the handlers are done or time is up.
  void shut_down();

 private:
  http::Service& service() noexcept override { return *dispatcher_; }
  const Limits& limits() const noexcept override { return environment_->limits; }
  const io::TlsContext* tls() const noexcept override { return tls_ ? &*tls_ : nullptr; }
  bool is_stopping() const noexcept override { return stopping_; }
  void on_connection_replaced(http::Connection& successor) noexcept override { connections_.push_back(successor); }
  void on_connection_closed() noexcept override;

  void open(io::Descriptor socket, const io::Address& peer);
  void begin_shutdown() noexcept;
  void quit_if_idle() noexcept;
  void cut_off_and_quit() noexcept;

  const std::optional<io::TlsContext> tls_;
  const std::shared_ptr<ServerCounts> counts_;
  const std::shared_ptr<Environment> environment_ = std::make_shared<Environment>();
  std::optional<Dispatcher> dispatcher_;
  List<http::Connection> connections_;
  Timer deadline_{callback<&ServerLoop::cut_off_and_quit>(this)};
  bool stopping_ = false;
  /// Last, so that its thread has ended before the rest is destroyed.
  io::Loop loop_{"sluice-loop"};
};

}  // namespace sluice::detail
