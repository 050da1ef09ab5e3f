#include <sluice/web/filters/metrics.hpp>

#include <sluice/io/loop.hpp>
#include <sluice/web/detail/metrics_registry.hpp>

namespace sluice {
namespace {

using detail::LoopMetrics;

/// Measures how late its loop runs a timer, until the loop shuts down.
class LagProbe final : public detail::Root {
 public:
  explicit LagProbe(std::shared_ptr<LoopMetrics> metrics) : metrics_(std::move(metrics)) {
    const ContextScope no_context;
    start();
  }

  void abandon() noexcept override { timer_.stop(); }

 private:
  void start() {
    due_ = detail::now() + std::chrono::milliseconds(100);
    timer_.start_at(due_);
  }

  void measure() noexcept {
    {
      const std::lock_guard lock(metrics_->mutex);
      metrics_->lag.add(detail::now() - due_);
    }
    start();
  }

  const std::shared_ptr<LoopMetrics> metrics_;
  Instant due_;
  detail::Timer timer_{detail::callback<&LagProbe::measure>(this)};
};

class MetricsWatcher final : public detail::ResponseWatcher {
 public:
  explicit MetricsWatcher(detail::MetricsRegistry& registry) noexcept : registry_(registry) {}

  void on_start(detail::RequestState& request) noexcept override {
    std::shared_ptr<void>& local = request.environment().local(&registry_);
    if (!local) {
      local = registry_.add_loop();
      if (io::Loop::current() != nullptr) new LagProbe(std::static_pointer_cast<LoopMetrics>(local));
    }
    loop_ = static_cast<LoopMetrics*>(local.get());
    series_ = &loop_->series_for(*request.route, request.head.method);
    started_ = detail::now();
  }

  // A stream's duration says nothing about the service, so it counts as a request once its head is sent.
  void on_head(http::ResponseHead& head) noexcept override {
    const Duration latency = detail::now() - started_;
    const std::lock_guard lock(loop_->mutex);
    series_->count(head.status);
    series_->latency.add(latency);
  }

  void on_stream(detail::LiveStream& /*stream*/) noexcept override {
    const std::lock_guard lock(loop_->mutex);
    ++series_->open_streams;
    streaming_ = true;
  }

  void on_end(const detail::Outcome& outcome) noexcept override {
    if (!streaming_ && outcome.status != 0) return;
    constexpr int client_left = 499;
    const std::lock_guard lock(loop_->mutex);
    if (streaming_) {
      --series_->open_streams;
    } else {
      series_->count(client_left);
    }
  }

 private:
  /// The filter keeps it, and the server keeps its filters until its loops have ended.
  detail::MetricsRegistry& registry_;
  LoopMetrics* loop_ = nullptr;
  detail::RouteSeries* series_ = nullptr;
  Instant started_;
  bool streaming_ = false;
};

}  // namespace

Metrics::Metrics() : registry_(std::make_shared<detail::MetricsRegistry>()) {}

StockFilter Metrics::filter() const {
  auto around = [registry = registry_](const ServerRequest& request, const HandlerFunction& next) {
    detail::watch_response(request.state(), std::make_unique<MetricsWatcher>(*registry));
    return next(request);
  };
  return {std::move(around), StockFilter::measuring};
}

RouterFunction Metrics::routes(std::string path) const {
  return route().GET(std::move(path), [self = *this] {
    return ServerResponse::ok().content_type("text/plain; version=0.0.4; charset=utf-8").body(self.text());
  });
}

std::string Metrics::text() const { return registry_->text(); }

}  // namespace sluice
