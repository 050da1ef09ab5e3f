// The load generator. It knows no scenario: the runner gives it a request and the exact body to expect.

#include <cstdio>
#include <exception>
#include <stdexcept>

#include "options.hpp"
#include "patterns.hpp"

namespace {

std::string run_pattern(const bench::Options& options) {
  if (options.pattern == "exchanges" || options.pattern == "connections") return bench::run_exchanges(options);
  if (options.pattern == "ticks") return bench::run_ticks(options);
  if (options.pattern == "broadcast" || options.pattern == "flooded" || options.pattern == "stalled") {
    return bench::run_broadcast(options);
  }
  throw std::runtime_error("--pattern must be exchanges, connections, ticks, broadcast, flooded or stalled");
}

}  // namespace

int main(int argc, char** argv) {
  try {
    std::puts(run_pattern(bench::parse_options({argv + 1, argv + argc})).c_str());
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench-load: %s\n", error.what());
    return 1;
  }
}
