#pragma once

#include <sluice/http/form_data.hpp>
#include <sluice/web/detail/parse_text.hpp>
#include <sluice/web/detail/request_body.hpp>
#include <sluice/web/part.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sluice {

/// An HTTP request: a cheap handle that owns its bytes, safe to capture in a pipeline and to read on any thread.
/// The views that it gives out last as long as any copy of it.
class ServerRequest {
 public:
  HttpMethod method() const noexcept { return head().method; }
  /// The method as it was sent, for those that HttpMethod has no name for.
  std::string_view method_name() const noexcept { return head()[head().method_name]; }
  /// Still percent-encoded, without the query.
  std::string_view path() const noexcept { return head().path.size == 0 ? "/" : head()[head().path]; }
  /// Still percent-encoded, without the `?`.
  std::string_view query() const noexcept { return head()[head().query]; }
  /// The host, and port if given, that the client asked for.
  std::string_view host() const;
  /// `http` or `https`.
  std::string_view scheme() const;
  /// Behind a proxy, this and the two above are the client's only with the `forwarded` filter.
  const io::Address& remote_address() const;
  /// Whom the client's verified TLS certificate names, as in `CN=billing,O=Shop`. Nothing without `tls.client_ca`.
  std::optional<std::string_view> client_certificate_subject() const noexcept {
    return head().client_subject ? std::optional<std::string_view>(*head().client_subject) : std::nullopt;
  }
  /// The pattern of the route that took the request; empty if none did.
  const std::string& route_pattern() const noexcept { return state_->route->pattern.text(); }
  /// Identifies this request in the log and in a 500: its X-Request-Id if that is a plain token, or else a new one.
  std::string id() const;

  HeaderView headers() const noexcept { return head().headers(); }
  /// The first value of a header, whose name matches in any letter case.
  std::optional<std::string_view> header(std::string_view name) const noexcept { return headers().find(name); }

  /// The decoded value of the first cookie with exactly this name.
  std::optional<std::string> cookie(std::string_view name) const;

  /// The decoded value of `{name}`. One that is not a `T` ends the handler with a 400.
  template <class T = std::string>
  T path_variable(std::string_view name) const {
    return convert<T>(name, path_text(name));
  }

  /// The first decoded value under `name`. One that is not a `T` ends the handler with a 400.
  /// An empty value, as a blank form field sends, counts as absent unless `T` is a string.
  template <class T = std::string>
  std::optional<T> query_param(std::string_view name) const {
    const std::optional<std::string> text = query_text(name);
    if (!text || (text->empty() && !std::is_same_v<T, std::string>)) return std::nullopt;
    return convert<T>(name, *text);
  }

  /// Every decoded value under `name`.
  std::vector<std::string> query_params(std::string_view name) const;

  /// The whole body: its bytes for std::string or DataBuffer, otherwise read as JSON. It can be subscribed once.
  /// A missing or bad body fails with 400, one of another type with 415, and one past the limit with 413.
  template <class T>
  Mono<T> body_to_mono(detail::Where where = detail::Where::current()) const {
    return detail::body_to_mono<T>({"body_to_mono", where}, state_);
  }

  /// The elements of a JSON array or of NDJSON, read from the client as they are asked for. The body limit applies
  /// to each. A DataBuffer is raw bytes; a std::string is a line of text, unless the body says that it is JSON.
  template <class T>
  Flux<T> body_to_flux(detail::Where where = detail::Where::current()) const {
    return detail::body_to_flux<T>({"body_to_flux", where}, state_);
  }

  /// A URL-encoded or multipart form, files included, within the body limit.
  Mono<FormData> form_data(detail::Where where = detail::Where::current()) const;

  /// The parts of a multipart body of any size, each as soon as its headers have arrived.
  Flux<Part> multipart(detail::Where where = detail::Where::current()) const;

  /// A copy that also carries `value`, for a filter to pass on to the handler.
  template <class T>
  [[nodiscard]] ServerRequest with_attribute(std::string name, T&& value) const {
    return ServerRequest(state_, attributes_.put(std::move(name), std::forward<T>(value)));
  }

  /// Null if no filter has set it.
  template <class T>
  const T* attribute(std::string_view name) const {
    return attributes_.find<T>(name);
  }

  // For the framework.

  explicit ServerRequest(detail::Ref<detail::RequestState> state, Context attributes = {}) noexcept
      : state_(std::move(state)), attributes_(std::move(attributes)) {}
  const detail::Ref<detail::RequestState>& state() const noexcept { return state_; }

 private:
  const http::RequestHead& head() const noexcept { return state_->head; }
  std::string path_text(std::string_view name) const;
  std::optional<std::string> query_text(std::string_view name) const;
  [[noreturn]] static void throw_bad_value(std::string_view name, std::string expectation);

  template <class T>
  static T convert(std::string_view name, std::string_view text) {
    std::optional<T> value = detail::parse_text<T>(text);
    if (!value) throw_bad_value(name, detail::expectation<T>());
    return *std::move(value);
  }

  detail::Ref<detail::RequestState> state_;
  Context attributes_;
};

}  // namespace sluice
