#pragma once

#include <sluice/client/request_spec.hpp>

namespace sluice {

/// Calls other services without blocking. A cheap handle that is safe to share; its copies share their connections,
/// which close when the last copy and the last call have gone.
///
///     const WebClient orders = WebClient::create("http://orders:8080");
///     Mono<Order> order = orders.get().uri("/orders/{id}", 7).retrieve().body_to_mono<Order>();
class WebClient {
 public:
  /// What cannot be used throws: std::invalid_argument, or std::runtime_error for a TLS file.
  class [[nodiscard]] Builder {
   public:
    Builder& base_url(std::string_view url);
    /// In place of any earlier one of that name.
    Builder& default_header(std::string_view name, std::string_view value);
    Builder& basic_auth(std::string_view user, std::string_view password);
    /// The first one added is the outermost.
    Builder& filter(ExchangeFilter around);
    Builder& settings(WebClientSettings all);

    WebClient build() const;

   private:
    friend class WebClient;

    detail::ClientSetup setup_;
  };

  static WebClient create() { return builder().build(); }
  static WebClient create(std::string_view base_url) { return builder().base_url(base_url).build(); }
  static Builder builder() { return {}; }
  /// A builder that starts as this client was built. What it builds has connections of its own.
  Builder mutate() const;

  RequestSpec get() const { return {core_, HttpMethod::GET}; }
  RequestSpec head() const { return {core_, HttpMethod::HEAD}; }
  RequestSpec post() const { return {core_, HttpMethod::POST}; }
  RequestSpec put() const { return {core_, HttpMethod::PUT}; }
  RequestSpec patch() const { return {core_, HttpMethod::PATCH}; }
  RequestSpec delete_() const { return {core_, HttpMethod::DELETE}; }
  RequestSpec options() const { return {core_, HttpMethod::OPTIONS}; }
  /// Any but `HttpMethod::other`.
  RequestSpec method(HttpMethod verb) const;

 private:
  explicit WebClient(detail::Ref<const detail::ClientCore> core) noexcept : core_(std::move(core)) {}

  detail::Ref<const detail::ClientCore> core_;
};

}  // namespace sluice
