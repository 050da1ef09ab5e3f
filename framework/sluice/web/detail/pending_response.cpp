#include <sluice/web/detail/pending_response.hpp>

#include <sluice/reactive/detail/worker.hpp>
#include <sluice/web/detail/open_stream.hpp>
#include <sluice/web/detail/send_response.hpp>
#include <sluice/web/error_response.hpp>

namespace sluice::detail {
namespace {

class PendingResponse final : public Root, public Receiver, public http::Responder {
 public:
  explicit PendingResponse(ServerRequest request) noexcept : request_(std::move(request)) {
    ++state().environment().running_handlers;
    state().exchange->set_responder(*this);
  }

  void await(Source result) noexcept { upstream_.subscribe(std::move(result), *this); }

 private:
  RequestState& state() const noexcept { return *request_.state(); }

  void on_subscribe(StagePtr upstream) noexcept override {
    upstream_.adopt(std::move(upstream));
    upstream_.request(unbounded);
  }

  void on_next(Item item) noexcept override { response_ = item.take<ServerResponse>(); }

  void on_error(Error error) noexcept override {
    send_response(request_, error_response(error, request_));
    finish();
  }

  void on_complete() noexcept override {
    if (!response_) return on_error(nothing_found());
    ServerResponse response = *std::exchange(response_, std::nullopt);
    if (is_streamed(response) && client_left_) return abandon();
    if (needs_opening(state(), response)) return await(open_stream(request_, std::move(response)));
    send_response(request_, response);
    finish();
  }

  void on_client_left() noexcept override {
    if (http::is_get_or_head(request_.method()) || state().opened_stream != nullptr) return abandon();
    if (!std::exchange(client_left_, true)) grace_.start(state().environment().limits.abandoned_timeout);
  }

  void on_lost() noexcept override {
    state().exchange = nullptr;
    on_client_left();
  }

  void abandon() noexcept override {
    {
      const ContextScope scope(state().context());
      upstream_.cancel();
    }
    abort_response(state());
    finish();
  }

  void finish() noexcept {
    if (std::exchange(finished_, true)) return;
    grace_.stop();
    retire();
    Environment& environment = state().environment();
    if (--environment.running_handlers == 0 && environment.on_handlers_finished) environment.on_handlers_finished();
  }

  const ServerRequest request_;
  std::optional<ServerResponse> response_;
  Upstream upstream_;
  Timer grace_{callback<&PendingResponse::abandon>(this)};
  bool client_left_ = false;
  bool finished_ = false;
};

}  // namespace

void respond_when_ready(ServerRequest request, Source result) noexcept {
  (new PendingResponse(std::move(request)))->await(std::move(result));
}

}  // namespace sluice::detail
