#pragma once

#include <sluice/web/application.hpp>
#include <sluice/web/settings.hpp>

#include <memory>
#include <string>

namespace sluice {

/// A running HTTP server, for embedding in a larger program or a test. It leaves the program's signal handlers,
/// limits and log alone; `serve()` is the one that owns the process.
class Server {
 public:
  /// Returns once it is listening. Throws for a bad route or setting, or an address that cannot be used.
  [[nodiscard]] static Server start(const Application& application, const ServerSettings& settings = {});

  Server(Server&&) noexcept;
  Server& operator=(Server other) noexcept;
  /// Stops, and waits for its threads wherever `stop` would.
  ~Server();

  std::uint16_t port() const noexcept;
  /// As in `http://127.0.0.1:8080`.
  std::string url() const;

  /// Fails readiness, and after `drain_delay` stops accepting, aborts event streams, and gives other requests and
  /// periodic tasks `shutdown_timeout` to finish. From any thread. It returns when all that is over, except in a
  /// handler, a task or a pipeline, which must not wait for itself.
  void stop() const;

 private:
  class Running;

  explicit Server(std::unique_ptr<Running> running) noexcept;

  std::unique_ptr<Running> running_;
};

}  // namespace sluice
