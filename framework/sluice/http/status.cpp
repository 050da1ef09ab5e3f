#include <sluice/http/status.hpp>

#include <sluice/json/write.hpp>

namespace sluice {
namespace {

std::string summarize(const std::vector<FieldError>& errors) {
  std::string summary;
  for (const FieldError& error : errors) {
    summary.append(summary.empty() ? "" : "; ")
        .append(error.field)
        .append(error.field.empty() ? "" : ": ")
        .append(error.message);
  }
  return summary;
}

}  // namespace

ResponseStatusException::ResponseStatusException(std::vector<FieldError> field_errors)
    : std::runtime_error(summarize(field_errors)), status(400), errors(std::move(field_errors)) {}

std::string_view http::reason_phrase(int status) noexcept {
  switch (status) {
    case 200: return "OK";
    case 201: return "Created";
    case 202: return "Accepted";
    case 203: return "Non-Authoritative Information";
    case 204: return "No Content";
    case 205: return "Reset Content";
    case 206: return "Partial Content";
    case 300: return "Multiple Choices";
    case 301: return "Moved Permanently";
    case 302: return "Found";
    case 303: return "See Other";
    case 304: return "Not Modified";
    case 307: return "Temporary Redirect";
    case 308: return "Permanent Redirect";
    case 400: return "Bad Request";
    case 401: return "Unauthorized";
    case 402: return "Payment Required";
    case 403: return "Forbidden";
    case 404: return "Not Found";
    case 405: return "Method Not Allowed";
    case 406: return "Not Acceptable";
    case 408: return "Request Timeout";
    case 409: return "Conflict";
    case 410: return "Gone";
    case 411: return "Length Required";
    case 412: return "Precondition Failed";
    case 413: return "Content Too Large";
    case 414: return "URI Too Long";
    case 415: return "Unsupported Media Type";
    case 416: return "Range Not Satisfiable";
    case 417: return "Expectation Failed";
    case 421: return "Misdirected Request";
    case 422: return "Unprocessable Content";
    case 426: return "Upgrade Required";
    case 428: return "Precondition Required";
    case 429: return "Too Many Requests";
    case 431: return "Request Header Fields Too Large";
    case 451: return "Unavailable For Legal Reasons";
    case 500: return "Internal Server Error";
    case 501: return "Not Implemented";
    case 502: return "Bad Gateway";
    case 503: return "Service Unavailable";
    case 504: return "Gateway Timeout";
    case 505: return "HTTP Version Not Supported";
    default: return {};
  }
}

std::string http::problem_details(const ResponseStatusException& problem, std::string_view instance,
                                  std::string_view request_id) {
  ByteBuffer out;
  const auto member = [&out](std::string_view key, const auto& value) {
    out.append(key);
    json::write(value, out);
  };
  member(R"({"type":"about:blank","title":)", reason_phrase(problem.status));
  member(R"(,"status":)", problem.status);
  const std::string_view detail = problem.what();
  if (!detail.empty()) member(R"(,"detail":)", detail);
  if (!instance.empty()) member(R"(,"instance":)", instance);
  if (!problem.errors.empty()) member(R"(,"errors":)", problem.errors);
  if (!request_id.empty()) member(R"(,"request_id":)", request_id);
  out.append('}');
  return std::string(out.view());
}

}  // namespace sluice
