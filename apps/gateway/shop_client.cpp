#include <gateway/shop_client.hpp>

using namespace sluice;
using namespace std::chrono_literals;

namespace gateway {

template <class T>
Mono<T> ShopClient::fetch(std::string_view uri, long id) const {
  const auto is_server_error = [](const WebClientResponseException& error) { return error.status >= 500; };
  const Mono<T> answer = web_.get().uri(uri, id).retrieve().body_to_mono<T>();
  return answer.switch_if_empty(mono::error<T>(UpstreamError("the upstream's answer has no body")))
      .timeout(timeout_)
      .retry_when(Retry::backoff(3, 100ms).filter<WebClientResponseException>(is_server_error));
}

Mono<Order> ShopClient::order(long id) const {
  return fetch<Order>("/orders/{id}", id)
      .on_error_resume<WebClientResponseException>(
          [](const WebClientResponseException& error) { return error.status == 404; },
          [](const WebClientResponseException& /*missing*/) { return mono::empty<Order>(); });
}

Mono<Customer> ShopClient::customer(long id) const { return fetch<Customer>("/customers/{id}", id); }

Flux<Student> ShopClient::students() const {
  return web_.get().uri("/student").accept(media::event_stream).retrieve().body_to_flux<Student>();
}

}  // namespace gateway
