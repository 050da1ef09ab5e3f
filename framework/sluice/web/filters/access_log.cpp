#include <sluice/web/filters/access_log.hpp>

#include <sluice/reactive/detail/timer.hpp>
#include <sluice/reactive/logging.hpp>

namespace sluice {
namespace {

class AccessWatcher final : public detail::ResponseWatcher {
 public:
  explicit AccessWatcher(const ServerRequest& request)
      : method_(request.method_name()), path_(request.path()), client_(request.remote_address()) {}

  void on_start(detail::RequestState& /*request*/) noexcept override { started_ = detail::now(); }

  void on_end(const detail::Outcome& outcome) noexcept override {
    const auto microseconds = std::chrono::duration_cast<std::chrono::microseconds>(detail::now() - started_).count();
    const ContextScope scope(context_);
    logging::info(outcome.finished ? "request" : "request cut short", {{"method", method_},
                                                                       {"path", path_},
                                                                       {"status", outcome.status},
                                                                       {"bytes", outcome.body_bytes},
                                                                       {"ms", static_cast<double>(microseconds) / 1000},
                                                                       {"client", client_.host()}});
  }

 private:
  const Context context_ = Context::current();
  const std::string method_;
  const std::string path_;
  const io::Address client_;
  Instant started_;
};

}  // namespace

StockFilter access_log() {
  const auto around = [](const ServerRequest& request, const HandlerFunction& next) {
    detail::watch_response(request.state(), std::make_unique<AccessWatcher>(request));
    return next(request);
  };
  return {around, StockFilter::logging};
}

}  // namespace sluice
