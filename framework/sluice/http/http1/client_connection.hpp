#pragma once

#include <sluice/http/client_connection.hpp>

#include <memory>

namespace sluice::io {
class Descriptor;
class Socket;
}  // namespace sluice::io

namespace sluice::http {

/// HTTP/1.1 on an open socket, which it takes over: one call at a time.
std::unique_ptr<ClientConnection> open_http1_client(io::Socket&& socket, std::size_t max_head,
                                                    ClientConnection::Events& events);
/// The same on a connection that has just been made, with no TLS.
std::unique_ptr<ClientConnection> open_http1_client(io::Descriptor connected, std::size_t max_head,
                                                    ClientConnection::Events& events);

}  // namespace sluice::http
