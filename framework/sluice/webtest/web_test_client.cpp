#include <sluice/test/web_test_client.hpp>

#include <sluice/webtest/detail/destination.hpp>

namespace sluice::test {

WebTestClient::WebTestClient(std::shared_ptr<detail::Destination> destination) {
  blank_.destination_ = std::move(destination);
  blank_.timeout_ = StepVerifier::default_timeout();
}

WebTestClient WebTestClient::bind_to_router(const RouterFunction& routes, const Limits& limits) {
  return WebTestClient(detail::router_destination(routes, limits));
}

WebTestClient WebTestClient::bind_to_server(std::string_view url) {
  return WebTestClient(detail::socket_destination(url));
}

WebTestClient WebTestClient::with_header(std::string_view name, std::string_view value) const {
  WebTestClient copy = *this;
  copy.blank_.default_headers_.set(name, value);
  return copy;
}

WebTestClient WebTestClient::with_timeout(Duration timeout) const {
  WebTestClient copy = *this;
  copy.blank_.timeout_ = timeout;
  return copy;
}

TestRequest WebTestClient::request(HttpMethod method, std::string_view target) const {
  TestRequest request = blank_;
  request.method_ = method;
  request.target_ = target;
  return request;
}

VirtualTime& WebTestClient::time() const {
  if (VirtualTime* clock = blank_.destination_->time()) return *clock;
  throw IllegalStateError("a client that is bound to a server runs in real time");
}

}  // namespace sluice::test
