#include <sluice/web/error_response.hpp>

#include <sluice/http/upstream_error.hpp>
#include <sluice/reactive/detail/dispatch.hpp>
#include <sluice/reactive/logging.hpp>

namespace sluice {

detail::Problem::Problem(const Error& error, std::string_view request_id, std::string_view instance) {
  const auto* known = error.as<ResponseStatusException>();
  if (known != nullptr && known->status >= 300 && known->status <= 599 && known->status != 500) {
    status = known->status;
    headers = known->headers;
    document = http::problem_details(*known, instance);
    return;
  }
  status = error.is<RejectedError>() ? 503 : http::gateway_status(error).value_or(500);
  const std::string message = Context::current().get_or(route_key, "a request") + " failed: " + error.describe();
  if (TraceContext::current() != nullptr) {
    logging::error(message);
  } else {
    logging::error(message, {{"request_id", request_id}});
  }
  document = http::problem_details(ResponseStatusException(status), instance, request_id);
}

void detail::log_aborted_response(const Error& error) {
  const auto* known = error.as<ResponseStatusException>();
  const int status = known != nullptr ? known->status : 500;
  logging::write(status < 500 ? logging::Level::warning : logging::Level::error, "a response was aborted",
                 {{"status", status}, {"reason", error.what()}});
}

ServerResponse error_response(const Error& error, const ServerRequest& request) {
  detail::Problem problem(error, request.id(), request.path());
  ServerResponse response = ServerResponse::status(problem.status);
  for (const HeaderField& field : problem.headers.view()) response.header(field.name, field.value);
  detail::ResponseParts& parts = response.edit();
  parts.head.default_type = media::problem_json;
  parts.body = detail::make_ref<detail::StoredBody<std::string>>(std::move(problem.document));
  return response;
}

}  // namespace sluice
