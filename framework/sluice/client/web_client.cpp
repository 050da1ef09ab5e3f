#include <sluice/client/web_client.hpp>

namespace sluice {

WebClient::Builder& WebClient::Builder::base_url(std::string_view url) {
  setup_.base_url = Url(url);
  return *this;
}

WebClient::Builder& WebClient::Builder::default_header(std::string_view name, std::string_view value) {
  setup_.default_headers.set(name, value);
  return *this;
}

WebClient::Builder& WebClient::Builder::basic_auth(std::string_view user, std::string_view password) {
  return default_header("Authorization", detail::basic_credentials(user, password));
}

WebClient::Builder& WebClient::Builder::filter(ExchangeFilter around) {
  setup_.filters.push_back(std::move(around));
  return *this;
}

WebClient::Builder& WebClient::Builder::settings(WebClientSettings all) {
  setup_.settings = std::move(all);
  return *this;
}

WebClient WebClient::Builder::build() const { return WebClient(detail::make_ref<detail::ClientCore>(setup_)); }

WebClient::Builder WebClient::mutate() const {
  Builder builder;
  builder.setup_ = static_cast<const detail::ClientSetup&>(*core_);
  return builder;
}

RequestSpec WebClient::method(HttpMethod verb) const {
  if (verb == HttpMethod::other)
    throw std::invalid_argument("a WebClient sends only the methods that HttpMethod names");
  return {core_, verb};
}

}  // namespace sluice
