#include "meter.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace bench {
namespace {

double seconds_on(clockid_t clock) {
  timespec time{};
  if (clock_gettime(clock, &time) != 0) throw std::runtime_error("the server has gone");
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

}  // namespace

// A process's CPU clock sums user and system time over all its threads in nanoseconds; /proc rounds it to 10 ms.
Meter::Meter(pid_t server) : server_(server) {
  if (clock_getcpuclockid(server, &server_clock_) != 0) {
    throw std::runtime_error("there is no process " + std::to_string(server));
  }
  resident_at_first_ = server_resident_bytes();
}

void Meter::start() {
  count_ = 0;
  latencies_.clear();
  wall_at_start_ = seconds_on(CLOCK_MONOTONIC);
  cpu_at_start_ = seconds_on(server_clock_);
}

void Meter::record(std::uint64_t count, Clock::duration latency) {
  count_ += count;
  latencies_.push_back(latency);
}

std::string Meter::stop() {
  const double cpu = seconds_on(server_clock_) - cpu_at_start_;
  const double wall = seconds_on(CLOCK_MONOTONIC) - wall_at_start_;
  if (latencies_.empty()) throw std::runtime_error("nothing arrived in the measured period");
  const auto percentile = [this](int rank) {
    const auto found = latencies_.begin() + std::ssize(latencies_) * rank / 100;
    std::ranges::nth_element(latencies_, found);
    return std::chrono::duration<double>(*found).count();
  };

  std::ostringstream json;
  json << R"({"count":)" << count_ << R"(,"wall_seconds":)" << wall << R"(,"cpu_seconds":)" << cpu
       << R"(,"p50_seconds":)" << percentile(50) << R"(,"p99_seconds":)" << percentile(99) << R"(,"resident_growth":)"
       << server_resident_bytes() - resident_at_first_ << '}';
  return json.str();
}

// smaps_rollup walks the page tables, whereas statm and status give a per-core approximation.
std::int64_t Meter::server_resident_bytes() const {
  std::ifstream rollup("/proc/" + std::to_string(server_) + "/smaps_rollup");
  std::int64_t kibibytes = 0;
  for (std::string word; rollup >> word;) {
    if (word == "Rss:" && rollup >> kibibytes) return kibibytes * 1024;
  }
  throw std::runtime_error("cannot read the server's resident memory");
}

}  // namespace bench
