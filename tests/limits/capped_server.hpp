#pragma once

#include <doctest/doctest.h>
#include <support/certificates.hpp>
#include <support/client.hpp>
#include <support/sanitizer.hpp>
#include <support/served_program.hpp>

#include <csignal>

namespace limits_test {

inline constexpr std::size_t kib = 1024;
inline constexpr std::size_t mib = 1024 * kib;

inline std::string tls_arguments() {
  const support::Authority::Issued& identity = support::Authority::shared_identity();
  return " --tls.certificate '" + identity.certificate + "' --tls.key '" + identity.key + "'";
}

/// server.cpp, in a process that may have 512 MiB of memory. It serves this folder under /files.
struct CappedServer : support::ServedProgram {
  explicit CappedServer(const std::string& arguments = "", const std::string& before = "",
                        support::Protocol spoken = {})
      : ServedProgram(SERVER_PROGRAM, "--threads 1 " + arguments + (spoken.tls ? tls_arguments() : ""),
                      "cd '" SLUICE_TESTS_DIR "/limits'; " + before +
                          (support::is_sanitized ? "export ASAN_OPTIONS=hard_rss_limit_mb=512:quarantine_size_mb=1; "
                                                 : "ulimit -d 524288; ")),
        protocol(spoken) {}

  support::Client connect(int receive_buffer = 0) const {
    return support::Client(port, "127.0.0.1", receive_buffer, protocol);
  }
  bool answers() const { return connect().request("GET", "/ping").body == "pong"; }

  /// Checks that it never took more than `needed` and some slack, that it still serves, and that it stops cleanly.
  void check_unharmed(std::size_t needed = 0) {
    const std::size_t allowed = (needed + 8 * mib) * (support::is_sanitized ? 2 : 1);
    CHECK(peak_resident_bytes() - at_start <= allowed);
    CHECK(answers());
    process.signal(SIGTERM);
    CHECK(process.wait() == 0);
  }

  const support::Protocol protocol;
  const std::size_t at_start = resident_bytes();
};

inline std::string repeated(std::string_view text, std::size_t size) {
  std::string all(text);
  while (all.size() < size) all += all;
  all.resize(size / text.size() * text.size());
  return all;
}

}  // namespace limits_test
