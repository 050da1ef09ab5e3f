#include <sluice/client/request_spec.hpp>

#include <sluice/http/base64.hpp>
#include <sluice/http/text.hpp>

namespace sluice {

std::string detail::basic_credentials(std::string_view user, std::string_view password) {
  if (user.contains(':')) throw std::invalid_argument("basic_auth: a user name cannot have a colon");
  return "Basic " + http::encode_base64(std::string(user).append(":").append(password));
}

RequestSpec& RequestSpec::uri(const Url& url) {
  uri_ = url.text();
  return *this;
}

RequestSpec& RequestSpec::header(std::string_view name, std::string_view value) {
  headers_.add(name, value);
  return *this;
}

RequestSpec& RequestSpec::headers(HeaderView fields) {
  const std::string named_by_connection = fields.joined("connection");
  for (const HeaderField& field : fields) {
    if (http::has_token("host,content-length", field.name) || http::has_token(named_by_connection, field.name))
      continue;
    // The answer is this client's to decode, so it must not invite codings that it does not know.
    if (client_->settings.gzip && http::equals_ignoring_case(field.name, "accept-encoding")) continue;
    header(field.name, field.value);
  }
  return *this;
}

RequestSpec& RequestSpec::content_type(std::string_view type) {
  headers_.set("Content-Type", type);
  return *this;
}

RequestSpec& RequestSpec::basic_auth(std::string_view user, std::string_view password) {
  headers_.set("Authorization", detail::basic_credentials(user, password));
  return *this;
}

RequestSpec& RequestSpec::bearer_auth(std::string_view token) {
  headers_.set("Authorization", std::string("Bearer ").append(token));
  return *this;
}

RequestSpec& RequestSpec::response_timeout(Duration limit) {
  if (limit <= Duration::zero()) throw std::invalid_argument("response_timeout: the limit must be above zero");
  response_timeout_ = limit;
  return *this;
}

RequestSpec& RequestSpec::set_body(detail::Ref<const detail::OutgoingBody> body) noexcept {
  form_.reset();
  body_ = std::move(body);
  return *this;
}

Url RequestSpec::full_url() const {
  const bool follows_base = client_->base_url && !Url::is_absolute(uri_);
  Url url = follows_base ? client_->base_url->append(uri_) : Url(uri_);
  return query_.empty() ? std::move(url) : url.append('?' + query_);
}

detail::Ref<const detail::PreparedCall> RequestSpec::prepare(Where where) const {
  detail::Ref<const detail::OutgoingBody> body = body_;
  if (form_) body = detail::make_ref<detail::OutgoingBody>(*form_, media::form);
  HttpHeaders fields = headers_;
  for (const HeaderField& field : client_->default_headers.view()) {
    if (!headers_.view().contains(field.name)) fields.add(field.name, field.value);
  }
  if (body && !fields.view().contains("content-type")) fields.add("Content-Type", body->default_type);
  return detail::make_ref<detail::PreparedCall>(
      where, client_, ClientRequest(method_, full_url(), std::move(fields), std::move(body), response_timeout_));
}

Mono<ClientResponse> RequestSpec::exchange(Where where) const {
  return Mono<ClientResponse>(detail::filtered_exchange(prepare(where)));
}

}  // namespace sluice
