#pragma once

#include <sluice/web/server.hpp>
#include <support/certificates.hpp>
#include <support/client.hpp>
#include <support/eventually.hpp>

namespace support {

/// A server on a free loopback port. CTest runs the programs that use it once for each protocol.
class TestServer {
 public:
  explicit TestServer(const sluice::RouterFunction& routes, const sluice::Limits& limits = {}, unsigned threads = 1,
                      Protocol spoken = Protocol::under_test())
      : protocol(spoken),
        server(
            sluice::Server::start(routes, {.port = 0, .threads = threads, .limits = limits, .tls = tls_for(spoken)})) {}

  Client connect(int receive_buffer = 0) const { return Client(server.port(), "127.0.0.1", receive_buffer, protocol); }

  /// A new connection on which this request has been sent.
  Client send(std::string_view method, std::string_view target, const HeaderLines& headers = {},
              std::string_view body = {}) const {
    Client client = connect();
    client.send_request(method, target, headers, body);
    return client;
  }

  Response request(std::string_view method, std::string_view target, const HeaderLines& headers = {},
                   std::string_view body = {}) const {
    return send(method, target, headers, body).read_response();
  }

  Response get(std::string_view target, const HeaderLines& headers = {}) const {
    return request("GET", target, headers);
  }

  Response post(std::string_view target, std::string_view body, const HeaderLines& headers = {}) const {
    return request("POST", target, headers, body);
  }

  /// Waits until the loop has been through all that reached it before. For a server with one loop.
  void catch_up() const {
    Client client = connect();
    for (int turn = 0; turn < 2; ++turn) client.request("OPTIONS", "*");
  }

  Protocol protocol;
  sluice::Server server;

 private:
  static sluice::TlsSettings tls_for(Protocol spoken) {
    if (!spoken.tls) return {};
    return {Authority::shared_identity().certificate, Authority::shared_identity().key};
  }
};

}  // namespace support
