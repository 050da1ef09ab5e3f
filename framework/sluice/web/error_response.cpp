#include <sluice/web/error_response.hpp>

#include <sluice/reactive/detail/dispatch.hpp>
#include <sluice/reactive/logging.hpp>

namespace sluice {

detail::Problem::Problem(const Error& error, std::uint64_t request_id, std::string_view instance) {
  const auto* known = error.as<ResponseStatusException>();
  if (known != nullptr && known->status >= 300 && known->status <= 599 && known->status != 500) {
    status = known->status;
    headers = known->headers;
    document = http::problem_details(*known, instance);
    return;
  }
  if (error.is<RejectedError>()) status = 503;
  const std::string id = format_request_id(request_id);
  logging::error(Context::current().get_or(route_key, "a request") + " failed (request " + id + "): " + error.what());
  document = http::problem_details(ResponseStatusException(status), instance, id);
}

ServerResponse error_response(const Error& error, const ServerRequest& request) {
  detail::Problem problem(error, request.state()->id, request.path());
  ServerResponse response = ServerResponse::status(problem.status);
  for (const HeaderField& field : problem.headers.view()) response.header(field.name, field.value);
  detail::ResponseParts& parts = response.edit();
  parts.head.default_type = media::problem_json;
  parts.body = detail::make_ref<detail::StoredBody<std::string>>(std::move(problem.document));
  return response;
}

}  // namespace sluice
