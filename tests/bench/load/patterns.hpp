#pragma once

#include <string>

#include "options.hpp"

// Each pattern of load returns the JSON of its Meter, and throws at the first wrong answer.
namespace bench {

/// Counts responses. The period starts and ends with none outstanding, so no work hides in socket buffers.
/// Latency runs from sending a batch of requests to the end of its last response.
std::string run_exchanges(const Options& options);

/// Counts events, once every connection has had its first. Latency is the gap between two events, less a second.
std::string run_ticks(const Options& options);

/// Counts events. Each publish waits until the last has reached everyone. Latency runs from sending it to each read.
std::string run_broadcast(const Options& options);

}  // namespace bench
