#pragma once

#include <sluice/http/client_connection.hpp>

#include <memory>

namespace sluice::io {
class Socket;
}

namespace sluice::http {

/// HTTP/1.1 on an open socket, which it takes over: one call at a time.
std::unique_ptr<ClientConnection> open_http1_client(io::Socket&& socket, std::size_t max_head,
                                                    ClientConnection::Events& events);

}  // namespace sluice::http
