#include <sluice/client/client_response.hpp>

#include <sluice/client/client_request.hpp>
#include <sluice/client/settings.hpp>
#include <sluice/reactive/detail/timer.hpp>

namespace sluice {
namespace {

/// Fails with the response's status, once it has as much of the body as it is going to get.
class ErrorBodyStage final : public detail::Operator {
 public:
  ErrorBodyStage(detail::Receiver& down, const detail::ReceivedResponse* response) noexcept
      : Operator(down), response_(*response) {}

  void request(Demand /*count*/) noexcept override {
    // The status is the news, and a body that trickles must not hold it back.
    constexpr Duration longest_wait = std::chrono::seconds(2);
    if (!limit_.running()) limit_.start(longest_wait);
    upstream_.request(unbounded);
  }

  void on_next(detail::Item item) noexcept override {
    const std::size_t most = response_.settings().max_error_body;
    body_.append(item.as<std::string_view>().substr(0, most - body_.size()));
    if (body_.size() == most) on_complete();
  }

  void on_error(Error /*error*/) noexcept override { on_complete(); }

  void on_complete() noexcept override {
    limit_.stop();
    cancel_and_fail(response_.status_error(response_.status, std::move(body_)));
  }

 private:
  void on_cancel() noexcept override {
    limit_.stop();
    upstream_.cancel();
  }

  const detail::ReceivedResponse& response_;
  std::string body_;
  detail::Timer limit_{detail::callback<&ErrorBodyStage::on_complete>(this)};
};

}  // namespace

const Url& ClientResponse::url() const noexcept { return state_->request().url(); }

detail::Source ClientResponse::discard_body(detail::Site site) const {
  // An event stream need never end. Any other body is read, so that its connection can be used again.
  if (state_->is_event_stream) return detail::empty_source(site);
  return state_->decoded(Flux<std::string_view>(state_->chunks(site)).then(site.where).source());
}

detail::Source ClientResponse::failure(detail::Site site) const {
  return state_->on_its_loop(detail::make_operator<ErrorBodyStage>(site, state_->chunks(site), state_.get()));
}

}  // namespace sluice
