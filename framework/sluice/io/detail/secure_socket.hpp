#pragma once

#include <sluice/io/socket.hpp>
#include <sluice/io/tls_session.hpp>

namespace sluice::io {

struct Socket::Secure {
  explicit Secure(std::unique_ptr<TlsSession> started) : session(std::move(started)) {}

  std::unique_ptr<TlsSession> session;
  /// What remains of the caller's write.
  std::string_view unencrypted;
  /// Writes of encrypted bytes that the kernel has not yet taken.
  unsigned queued_writes = 0;
  bool owes_written = false;
  bool ends_when_written = false;
};

}  // namespace sluice::io
