#pragma once

#include <cstddef>
#include <cstdio>
#include <string>
#include <vector>

namespace blocking_tests {

/// Things to make calls on. None of the calls has to wait: each source holds data, and each listener a client.
struct Fixture {
  Fixture();
  Fixture(const Fixture&) = delete;
  Fixture& operator=(const Fixture&) = delete;
  ~Fixture();

  /// Closes `descriptor` at the end, and tells whether it is one.
  bool keep(int descriptor);
  /// Connects a new socket to `listener`. Returns what `connect` does.
  int connect_client(int socket_flags);

  std::string path;
  int file;
  std::FILE* stream;
  int socket;
  int non_blocking_socket;
  int listener;
  /// Not constants, so that a fortified build has to check them when it runs.
  std::size_t one = 1;
  int read_only;

 private:
  std::vector<int> descriptors_;
};

struct Call {
  /// As the detector reports it.
  const char* name;
  /// Returns whether the call did its job.
  bool (*make)(Fixture&);
};

/// `call_table()`, as compiled with _FORTIFY_SOURCE and large-file names.
std::vector<Call> fortified_calls();

}  // namespace blocking_tests
