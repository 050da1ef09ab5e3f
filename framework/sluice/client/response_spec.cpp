#include <sluice/client/response_spec.hpp>

namespace sluice {

ResponseSpec& ResponseSpec::reconnect(const Reconnect& policy) {
  if (policy.delay < Duration::zero() || policy.max_failures < 0) {
    throw std::invalid_argument("reconnect: neither the delay nor max_failures can be negative");
  }
  reconnect_ = policy;
  return *this;
}

Mono<HttpEntity<void>> ResponseSpec::to_bodiless_entity(Where where) const { return to_entity<void>(where); }

detail::Ref<const detail::PreparedCall> ResponseSpec::asking_for_events() const {
  if (call_->request.headers().contains("accept")) return call_;
  return call_->with(ClientRequest(call_->request).header("Accept", media::event_stream));
}

detail::Function<detail::Source(detail::Item)> ResponseSpec::checked(detail::Site site,
                                                                     detail::ResponseReader read) const {
  if (reconnect_)
    throw IllegalStateError(detail::describe(site) + ": after reconnect(), read events with body_to_flux");
  return [read = detail::with_status_rules(site, rules_, std::move(read))](detail::Item response) {
    return read(response.as<ClientResponse>());
  };
}

detail::Source ResponseSpec::read_one(detail::Site site, detail::ResponseReader read) const {
  return detail::continue_with(site, detail::filtered_exchange(call_), checked(site, std::move(read)));
}

detail::Source ResponseSpec::read_many(detail::Site site, bool wants_events, detail::ResponseReader read) const {
  return detail::continue_with_many(site, detail::filtered_exchange(wants_events ? asking_for_events() : call_),
                                    checked(site, std::move(read)));
}

}  // namespace sluice
