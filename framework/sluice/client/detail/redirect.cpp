#include <sluice/client/detail/redirect.hpp>

#include <sluice/http/text.hpp>

namespace sluice::detail {
namespace {

/// Any header could be a credential, as X-Api-Key is, so this lists the ones that are not.
bool may_leave_origin(std::string_view name) {
  return http::has_token(
      "accept,accept-encoding,accept-language,cache-control,content-encoding,content-language,content-type,"
      "if-modified-since,if-none-match,if-range,last-event-id,range,user-agent",
      name);
}

bool describes_body(std::string_view name) { return http::equals_ignoring_case(name.substr(0, 8), "content-"); }

}  // namespace

Ref<const PreparedCall> follow_redirect(const PreparedCall& call, int status, HeaderView headers) {
  const std::size_t most = call.client->settings.max_redirects;
  const bool redirects = (status >= 301 && status <= 303) || status == 307 || status == 308;
  if (most == 0 || !redirects) return {};
  const std::optional<std::string_view> location = headers.find("location");
  if (!location) return {};
  if (call.redirects == most) throw std::runtime_error("there were more than " + std::to_string(most));

  const ClientRequest& request = call.request;
  Url url = request.url().resolve(*location);
  if (request.url().is_secure() && !url.is_secure()) throw std::runtime_error("it leads from https to http");
  const bool becomes_get =
      status == 303 ? request.method() != HttpMethod::HEAD : status < 303 && request.method() == HttpMethod::POST;
  if (!becomes_get && !request.body()) throw std::runtime_error("a streamed body cannot be sent again");

  const bool leaves_origin = url.origin() != request.url().origin();
  HttpHeaders kept;
  for (const HeaderField& field : request.headers()) {
    if ((leaves_origin && !may_leave_origin(field.name)) || (becomes_get && describes_body(field.name))) continue;
    kept.add(field.name, field.value);
  }
  Ref<PreparedCall> next =
      call.with({becomes_get ? HttpMethod::GET : request.method(), std::move(url), std::move(kept),
                 becomes_get ? Ref<const OutgoingBody>() : request.outgoing_body(), request.response_timeout()});
  next->redirects = call.redirects + 1;
  next->has_left_origin = call.has_left_origin || leaves_origin;
  return next;
}

}  // namespace sluice::detail
