#pragma once

#include <sluice/client/detail/outgoing_body.hpp>
#include <sluice/client/url.hpp>
#include <sluice/http/headers.hpp>
#include <sluice/http/method.hpp>
#include <sluice/reactive/duration.hpp>

#include <optional>

namespace sluice {

/// A request as a filter sees it: a value, which the filter may change before it passes it on.
class ClientRequest {
 public:
  HttpMethod method() const noexcept { return method_; }
  const Url& url() const noexcept { return url_; }
  HeaderView headers() const noexcept { return headers_.view(); }
  /// Nothing if the body is streamed.
  std::optional<std::string_view> body() const noexcept;

  ClientRequest& url(Url other) noexcept;
  /// In place of any fields of that name.
  ClientRequest& header(std::string_view name, std::string_view value);
  ClientRequest& remove_header(std::string_view name);

  // For the framework.

  ClientRequest(HttpMethod method, Url url, HttpHeaders headers, detail::Ref<const detail::OutgoingBody> body,
                Duration response_timeout) noexcept
      : method_(method),
        url_(std::move(url)),
        headers_(std::move(headers)),
        body_(std::move(body)),
        response_timeout_(response_timeout) {}

  /// Null if there is none.
  const detail::Ref<const detail::OutgoingBody>& outgoing_body() const noexcept { return body_; }
  Duration response_timeout() const noexcept { return response_timeout_; }
  /// As in `GET http://example.com/orders/7`. The query is left out, since it may hold secrets.
  std::string describe() const;

 private:
  HttpMethod method_;
  Url url_;
  HttpHeaders headers_;
  detail::Ref<const detail::OutgoingBody> body_;
  Duration response_timeout_;
};

}  // namespace sluice
