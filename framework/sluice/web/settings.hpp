#pragma once

#include <sluice/http/limits.hpp>
#include <sluice/io/tls.hpp>
#include <sluice/web/service_log.hpp>

#include <cstdint>
#include <string>

namespace sluice {

struct ServerSettings {
  /// An address or a name. `0.0.0.0` is every IPv4 interface, and `::` every interface.
  std::string host = "127.0.0.1";
  /// Zero picks a free port.
  std::uint16_t port = 8080;
  /// Event loops. Zero means one per usable core.
  unsigned threads = 0;
  Limits limits;
  /// How long a server that is told to stop goes on serving, with readiness failing, so that a load balancer can
  /// take it out of use first.
  Duration drain_delay{};
  /// For `serve()`; a Server leaves the log alone.
  LogSettings log;
  TlsSettings tls;
};

}  // namespace sluice
