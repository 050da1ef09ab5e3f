#pragma once

#include <sluice/reactive/duration.hpp>
#include <sluice/web/detail/request_state.hpp>

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

namespace sluice::detail {

struct Histogram {
  /// Upper bounds in seconds. A last bucket takes the rest.
  static constexpr std::array<double, 14> bounds = {0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05,
                                                    0.1,    0.25,  0.5,    1,     2.5,  5,     10};

  void add(Duration sample) noexcept;
  void add(const Histogram& other) noexcept;

  std::array<std::uint64_t, bounds.size() + 1> counts{};
  double sum = 0;
};

/// What is counted for one method on one route.
struct RouteSeries {
  void count(int status, std::uint64_t requests = 1) { by_status[status] += requests; }

  std::string labels;
  std::map<int, std::uint64_t> by_status;
  Histogram latency;
  std::int64_t open_streams = 0;
};

/// One loop's figures. Only a scrape ever contends for the mutex.
struct LoopMetrics {
  /// For the loop's own thread. The series stays at its address.
  RouteSeries& series_for(const MatchedRoute& route, HttpMethod method);

  std::mutex mutex;
  /// Keyed by the route's address plus the method's number, which fits in the route's own size.
  std::unordered_map<std::uintptr_t, RouteSeries> series;
  Histogram lag;
};

class MetricsRegistry {
 public:
  std::shared_ptr<LoopMetrics> add_loop();
  /// All the loops' figures added up, in Prometheus's text format.
  std::string text() const;

 private:
  mutable std::mutex mutex_;
  std::vector<std::shared_ptr<LoopMetrics>> loops_;
};

}  // namespace sluice::detail
