#pragma once

#include <sluice/http/method.hpp>
#include <sluice/reactive/duration.hpp>
#include <sluice/webtest/test_response.hpp>

namespace sluice::test {

namespace detail {
class Destination;
}

/// A request that a WebTestClient is about to send.
class [[nodiscard]] TestRequest {
 public:
  /// In place of any default header of that name. A second call adds a second value.
  TestRequest& header(std::string_view name, std::string_view value);
  TestRequest& accept(std::string_view type) { return header("Accept", type); }
  TestRequest& content_type(std::string_view type) { return header("Content-Type", type); }
  TestRequest& cookie(std::string_view name, std::string_view value);

  /// Adds a query parameter, and encodes it. The value is text, a number, a bool or an enum.
  template <class T>
  TestRequest& query(std::string_view name, const T& value) {
    http::append_pair(query_, name, http::as_text(value));
    return *this;
  }

  /// Adds a field to a URL-encoded form, which is the body.
  template <class T>
  TestRequest& form(std::string_view name, const T& value) {
    default_type_ = media::form;
    http::append_pair(body_, name, http::as_text(value));
    return *this;
  }

  /// Text as it is, with no Content-Type unless one is set; any other value as JSON.
  template <class T>
  TestRequest& body(const T& value) {
    if constexpr (http::Text<T>) {
      body_ = std::string_view(value);
      default_type_ = {};
    } else {
      body_ = json::to_string(value);
      default_type_ = media::json;
    }
    return *this;
  }

  /// Sends it, and returns once the response's head has arrived.
  TestResponse exchange(detail::Where where = detail::Where::current()) const;

 private:
  friend class WebTestClient;

  TestRequest() = default;

  std::shared_ptr<detail::Destination> destination_;
  Duration timeout_{};
  HttpMethod method_ = HttpMethod::GET;
  std::string target_;
  std::string query_;
  HttpHeaders default_headers_;
  HttpHeaders headers_;
  std::string body_;
  std::string_view default_type_;
};

}  // namespace sluice::test
