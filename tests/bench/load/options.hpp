#pragma once

#include <sys/types.h>

#include <chrono>
#include <span>
#include <string>

namespace bench {

using Clock = std::chrono::steady_clock;

struct Options {
  std::string pattern;
  int port = 0;
  pid_t server_pid = 0;
  int connections = 0;
  int depth = 0;
  Clock::duration duration{};
  std::string request;     // the bytes of one request
  std::string media_type;  // of the answer
  std::string expected;    // the body of the answer
  std::string publish;     // the target that publishes, up to its count
};

/// Reads the arguments after the program's name. Throws `runtime_error` with the usage if they are wrong.
Options parse_options(std::span<char*> arguments);

}  // namespace bench
