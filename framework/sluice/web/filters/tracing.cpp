#include <sluice/web/filters/tracing.hpp>

#include <sluice/web/detail/request_identity.hpp>

namespace sluice {
namespace {

class TraceWatcher final : public detail::ResponseWatcher {
 public:
  TraceWatcher(Context context, const TraceContext& trace) noexcept : context_(std::move(context)), trace_(trace) {}

  void on_start(detail::RequestState& request) noexcept override { request.traced_context = context_; }
  void on_head(http::ResponseHead& head) noexcept override { head.headers.set("X-Request-Id", trace_.request_id()); }

 private:
  /// Owns `trace_`.
  const Context context_;
  const TraceContext& trace_;
};

}  // namespace

StockFilter tracing() {
  const auto around = [](const ServerRequest& request, const HandlerFunction& next) {
    Context context = Context::current().put(std::string(TraceContext::key), detail::trace_of(*request.state()));
    const ContextScope scope(context);
    detail::watch_response(request.state(), std::make_unique<TraceWatcher>(context, *TraceContext::current()));
    // The server subscribes to the result under the request's `traced_context`.
    return next(request);
  };
  return {around, StockFilter::tracing};
}

}  // namespace sluice
