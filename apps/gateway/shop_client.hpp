#pragma once

#include <gateway/model.hpp>
#include <sluice/client.hpp>

namespace gateway {

/// The upstream service. What goes wrong there is left to become a 502 or a 504.
class ShopClient {
 public:
  /// `timeout` is for each attempt.
  ShopClient(std::string_view url, sluice::Duration timeout)
      : web_(sluice::WebClient::create(url)), timeout_(timeout) {}

  /// Empty if there is no such order.
  sluice::Mono<Order> order(long id) const;
  sluice::Mono<Customer> customer(long id) const;
  sluice::Flux<Student> students() const;

 private:
  template <class T>
  sluice::Mono<T> fetch(std::string_view uri, long id) const;

  sluice::WebClient web_;
  sluice::Duration timeout_;
};

}  // namespace gateway
