#include <sluice/webtest/test_request.hpp>

#include <sluice/http/url.hpp>
#include <sluice/webtest/detail/call.hpp>

namespace sluice::test {

TestRequest& TestRequest::header(std::string_view name, std::string_view value) {
  headers_.add(name, value);
  default_headers_.remove(name);
  return *this;
}

TestRequest& TestRequest::cookie(std::string_view name, std::string_view value) {
  std::string cookies = headers_.view().joined("cookie");
  headers_.remove("cookie");
  return header("Cookie", cookies.append(cookies.empty() ? "" : "; ").append(name).append("=").append(value));
}

TestResponse TestRequest::exchange(detail::Where where) const {
  // As a browser does, this escapes only what cannot be sent.
  static constexpr http::CharacterSet sendable("!$%&'()*+,-./:;=?@[\\]^_`{|}~");
  detail::OutgoingRequest request{method_, http::percent_encode(target_, sendable), default_headers_, body_};
  if (!request.target.starts_with('/')) request.target.insert(0, 1, '/');
  if (!query_.empty()) request.target.append(!target_.contains('?') ? "?" : "&").append(query_);
  HttpHeaders& headers = request.headers;
  for (const HeaderField& field : headers_.view()) headers.add(field.name, field.value);
  if (!default_type_.empty() && !headers.view().contains("content-type")) headers.add("Content-Type", default_type_);
  headers.remove("Transfer-Encoding").remove("Content-Length");
  if (!body_.empty() || method_ == HttpMethod::POST || method_ == HttpMethod::PUT || method_ == HttpMethod::PATCH) {
    headers.add("Content-Length", std::to_string(body_.size()));
  }
  return TestResponse(std::make_shared<detail::Call>(destination_, std::move(request), timeout_, where));
}

}  // namespace sluice::test
