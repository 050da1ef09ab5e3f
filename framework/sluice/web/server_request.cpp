#include <sluice/web/server_request.hpp>

#include <sluice/http/cookie.hpp>
#include <sluice/http/url.hpp>
#include <sluice/web/detail/multipart_reader.hpp>
#include <sluice/web/detail/request_identity.hpp>

namespace sluice {

std::string_view ServerRequest::host() const {
  const auto* origin = attribute<detail::ClientOrigin>(detail::ClientOrigin::key);
  return origin != nullptr ? origin->host : head()[head().host];
}

std::string_view ServerRequest::scheme() const {
  const auto* origin = attribute<detail::ClientOrigin>(detail::ClientOrigin::key);
  return (origin != nullptr ? origin->secure : head().secure) ? "https" : "http";
}

const io::Address& ServerRequest::remote_address() const {
  const auto* origin = attribute<detail::ClientOrigin>(detail::ClientOrigin::key);
  return origin != nullptr ? origin->address : head().peer;
}

std::string ServerRequest::id() const { return std::string(detail::trace_of(*state_).request_id()); }

std::vector<std::string> ServerRequest::query_params(std::string_view name) const {
  std::vector<std::string> values;
  std::string_view rest = query();
  std::string storage;
  while (const auto value = http::take_query_value(rest, name, storage)) values.emplace_back(*value);
  return values;
}

std::optional<std::string> ServerRequest::cookie(std::string_view name) const {
  return http::find_cookie(headers(), name);
}

Mono<FormData> ServerRequest::form_data(detail::Where where) const {
  return Mono<FormData>(detail::collect_form({"form_data", where}, state_));
}

Flux<Part> ServerRequest::multipart(detail::Where where) const {
  return Flux<Part>(detail::read_parts({"multipart", where}, state_));
}

std::string ServerRequest::path_text(std::string_view name) const {
  std::optional<std::string> text = state_->route->pattern.variable(name, path());
  if (!text) throw IllegalStateError("the route " + route_pattern() + " has no {" + std::string(name) + "}");
  return std::move(*text);
}

std::optional<std::string> ServerRequest::query_text(std::string_view name) const {
  std::string_view rest = query();
  std::string storage;
  return std::optional<std::string>(http::take_query_value(rest, name, storage));
}

void ServerRequest::throw_bad_value(std::string_view name, std::string expectation) {
  throw ResponseStatusException({FieldError{std::string(name), std::move(expectation)}});
}

}  // namespace sluice
