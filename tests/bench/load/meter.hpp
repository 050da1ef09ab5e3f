#pragma once

#include <sys/types.h>

#include <cstdint>
#include <ctime>
#include <string>
#include <vector>

#include "options.hpp"

namespace bench {

/// Counts the work of one measured period and reads what it cost the server.
class Meter {
 public:
  /// Notes the server's resident memory, so make it before connecting.
  explicit Meter(pid_t server);

  /// Starts the period, and forgets anything recorded before.
  void start();
  void record(std::uint64_t count, Clock::duration latency);
  /// Ends the period and returns its figures as a JSON object.
  std::string stop();

 private:
  std::int64_t server_resident_bytes() const;

  pid_t server_;
  clockid_t server_clock_{};
  std::int64_t resident_at_first_ = 0;
  double wall_at_start_ = 0;
  double cpu_at_start_ = 0;
  std::uint64_t count_ = 0;
  std::vector<Clock::duration> latencies_;
};

}  // namespace bench
