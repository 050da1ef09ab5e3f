#pragma once

#include <sys/socket.h>

namespace sluice::io {

template <class Value>
bool set_socket_option(int socket, int level, int option, const Value& value) noexcept {
  return setsockopt(socket, level, option, &value, sizeof value) == 0;
}

/// The socket's failure as an errno, or zero. The kernel reports it once, to this or to a read or write.
inline int take_socket_error(int socket) noexcept {
  int error = 0;
  socklen_t size = sizeof error;
  getsockopt(socket, SOL_SOCKET, SO_ERROR, &error, &size);
  return error;
}

}  // namespace sluice::io
