#include <sluice/web/detail/metrics_registry.hpp>

#include <sluice/reactive/detail/printing.hpp>

#include <charconv>

namespace sluice::detail {
namespace {

std::string label_value(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '\\' || c == '"' || c == '\n') quoted += '\\';
    quoted += c == '\n' ? 'n' : c;
  }
  return quoted + '"';
}

std::string plain_decimal(double number) {
  char digits[64];
  return {digits, std::to_chars(digits, digits + sizeof digits, number, std::chars_format::fixed).ptr};
}

class Exposition {
 public:
  void family(std::string_view name, std::string_view type, std::string_view help) {
    name_ = name;
    text.append("# HELP ")
        .append(name)
        .append(" ")
        .append(help)
        .append("\n# TYPE ")
        .append(name)
        .append(" ")
        .append(type) += '\n';
  }

  void sample(std::string_view suffix, const std::string& labels, const std::string& value) {
    text.append(name_).append(suffix).append(labels.empty() ? "" : '{' + labels + '}').append(" ").append(value) +=
        '\n';
  }

  void histogram(const std::string& labels, const Histogram& figures) {
    std::uint64_t total = 0;
    for (std::size_t bucket = 0; bucket < figures.counts.size(); ++bucket) {
      total += figures.counts[bucket];
      const std::string bound = bucket < Histogram::bounds.size() ? plain_decimal(Histogram::bounds[bucket]) : "+Inf";
      sample("_bucket", std::string(labels).append(labels.empty() ? "le=" : ",le=").append(label_value(bound)),
             std::to_string(total));
    }
    sample("_sum", labels, print_number(figures.sum));
    sample("_count", labels, std::to_string(total));
  }

  std::string text;

 private:
  std::string_view name_;
};

}  // namespace

void Histogram::add(Duration sample) noexcept {
  const double seconds = std::chrono::duration<double>(sample).count();
  std::size_t bucket = 0;
  while (bucket < bounds.size() && seconds > bounds[bucket]) ++bucket;
  ++counts[bucket];
  sum += seconds;
}

void Histogram::add(const Histogram& other) noexcept {
  for (std::size_t bucket = 0; bucket < counts.size(); ++bucket) counts[bucket] += other.counts[bucket];
  sum += other.sum;
}

RouteSeries& LoopMetrics::series_for(const MatchedRoute& route, HttpMethod method) {
  static_assert(sizeof route > static_cast<std::size_t>(HttpMethod::other));
  const std::uintptr_t key = reinterpret_cast<std::uintptr_t>(&route) + static_cast<std::uintptr_t>(method);
  if (const auto known = series.find(key); known != series.end()) return known->second;
  // Neither label holds a client's text, so clients cannot add series.
  const std::string& pattern = route.pattern.text();
  const std::lock_guard lock(mutex);
  RouteSeries& added = series[key];
  added.labels =
      "method=" + label_value(name(method)) + ",route=" + label_value(pattern.empty() ? "unmatched" : pattern);
  return added;
}

std::shared_ptr<LoopMetrics> MetricsRegistry::add_loop() {
  const std::lock_guard lock(mutex_);
  return loops_.emplace_back(std::make_shared<LoopMetrics>());
}

std::string MetricsRegistry::text() const {
  std::map<std::string, RouteSeries> totals;
  Histogram lag;
  {
    const std::lock_guard registry_lock(mutex_);
    for (const auto& loop : loops_) {
      const std::lock_guard loop_lock(loop->mutex);
      lag.add(loop->lag);
      for (const auto& [key, series] : loop->series) {
        RouteSeries& total = totals[series.labels];
        for (const auto& [status, requests] : series.by_status) total.count(status, requests);
        total.latency.add(series.latency);
        total.open_streams += series.open_streams;
      }
    }
  }

  Exposition out;
  out.family("http_requests_total", "counter", "Requests answered. Status 499 means that the client left first.");
  for (const auto& [labels, total] : totals) {
    for (const auto& [status, requests] : total.by_status) {
      out.sample("", labels + ",status=" + label_value(std::to_string(status)), std::to_string(requests));
    }
  }
  out.family("http_request_duration_seconds", "histogram", "Time from a request's head to its response's head.");
  for (const auto& [labels, total] : totals) out.histogram(labels, total.latency);
  out.family("http_open_streams", "gauge", "Streamed responses in progress.");
  for (const auto& [labels, total] : totals) out.sample("", labels, std::to_string(total.open_streams));
  out.family("event_loop_lag_seconds", "histogram", "How late a loop runs a timer, sampled ten times a second.");
  out.histogram("", lag);
  return std::move(out.text);
}

}  // namespace sluice::detail
