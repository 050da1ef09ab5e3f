#pragma once

#include <sluice/client/detail/uri_template.hpp>
#include <sluice/client/response_spec.hpp>
#include <sluice/http/query_writer.hpp>

namespace sluice {

/// A request that is being put together. What cannot be sent throws std::invalid_argument.
/// A value for a URL or a form is text, a number, a bool, an enum or a time.
class [[nodiscard]] RequestSpec {
  using Where = detail::Where;

 public:
  /// A whole URL, or what follows the base URL. The values take the place of each `{name}` in turn, fully encoded.
  template <class... Values>
  RequestSpec& uri(std::string_view pattern, const Values&... values) {
    uri_ = detail::expand_uri(pattern, {http::as_text(values)...});
    return *this;
  }
  RequestSpec& uri(const Url& url);

  /// Adds a query parameter: none for an empty optional, and one for each element of a vector.
  template <class T>
  RequestSpec& query(std::string_view name, const T& value) {
    add_pairs(query_, name, value);
    return *this;
  }

  /// In place of any default header of that name. A second call adds a second value.
  RequestSpec& header(std::string_view name, std::string_view value);
  /// Adds another message's headers, apart from its Host and Content-Length.
  RequestSpec& headers(HeaderView fields);
  RequestSpec& accept(std::string_view type) { return header("Accept", type); }
  RequestSpec& content_type(std::string_view type);
  RequestSpec& basic_auth(std::string_view user, std::string_view password);
  RequestSpec& bearer_auth(std::string_view token);

  /// In place of the client's, for this request.
  RequestSpec& response_timeout(Duration limit);

  /// Text or a DataBuffer as it is; any other value as JSON.
  template <class T>
  RequestSpec& body_value(const T& value) {
    static_assert(!detail::Reactive<T>, "body_value takes a plain value; for a Mono or a Flux use body");
    return set_body(detail::make_ref<detail::OutgoingBody>(bytes_of(value), type_of<T>()));
  }

  /// Adds a field to a URL-encoded form, which is the body. It takes what `query` does.
  template <class T>
  RequestSpec& form(std::string_view name, const T& value) {
    add_pairs(form_ ? *form_ : form_.emplace(), name, value);
    return *this;
  }

  /// Streams the elements as the server takes them: DataBuffers as they are, and others as a JSON array unless the
  /// content type is that of NDJSON, an event stream or text.
  template <class T>
  RequestSpec& body(Flux<T> elements) {
    constexpr bool is_event = detail::is_instance_of<T, ServerSentEvent>;
    const std::string_view type =
        std::is_same_v<T, DataBuffer> ? media::octet_stream : (is_event ? media::event_stream : media::json);
    return set_body(detail::make_ref<detail::OutgoingBody>(elements.source(), http::element_codec<T>, type));
  }

  /// `body_value`, for a value that comes later.
  template <class T>
  RequestSpec& body(Mono<T> value, Where where = Where::current()) {
    detail::Source bytes = value.map([](const T& ready) { return DataBuffer{bytes_of(ready)}; }, where).source();
    return set_body(
        detail::make_ref<detail::OutgoingBody>(std::move(bytes), http::element_codec<DataBuffer>, type_of<T>()));
  }

  ResponseSpec retrieve(Where where = Where::current()) const { return ResponseSpec(prepare(where)); }

  /// Goes on with the Mono that `read(response)` returns, whatever the status.
  template <class F>
  auto exchange_to_mono(F read, Where where = Where::current()) const {
    return exchange(where).flat_map(std::move(read), where);
  }
  /// The same with a Flux.
  template <class F>
  auto exchange_to_flux(F read, Where where = Where::current()) const {
    return exchange(where).flat_map_many(std::move(read), where);
  }

 private:
  friend class WebClient;

  RequestSpec(detail::Ref<const detail::ClientCore> client, HttpMethod method) noexcept
      : client_(std::move(client)), method_(method), response_timeout_(client_->settings.response_timeout) {}

  template <class T>
  static void add_pairs(std::string& pairs, std::string_view name, const T& value) {
    if constexpr (detail::is_instance_of<T, std::optional>) {
      if (value) add_pairs(pairs, name, *value);
    } else if constexpr (detail::is_instance_of<T, std::vector>) {
      for (const auto& each : value) add_pairs(pairs, name, each);
    } else {
      http::append_pair(pairs, name, http::as_text(value));
    }
  }

  template <class T>
  static std::string bytes_of(const T& value) {
    if constexpr (std::is_same_v<T, DataBuffer>) {
      return value.bytes;
    } else if constexpr (http::Text<T>) {
      return http::as_text(value);
    } else {
      return json::to_string(value);
    }
  }

  template <class T>
  static constexpr std::string_view type_of() noexcept {
    return std::is_same_v<T, DataBuffer> ? media::octet_stream : (http::Text<T> ? media::text : media::json);
  }

  RequestSpec& set_body(detail::Ref<const detail::OutgoingBody> body) noexcept;
  Url full_url() const;
  detail::Ref<const detail::PreparedCall> prepare(Where where) const;
  Mono<ClientResponse> exchange(Where where) const;

  detail::Ref<const detail::ClientCore> client_;
  HttpMethod method_;
  Duration response_timeout_;
  std::string uri_;
  std::string query_;
  HttpHeaders headers_;
  std::optional<std::string> form_;
  detail::Ref<const detail::OutgoingBody> body_;
};

namespace detail {

/// The value of an Authorization header.
std::string basic_credentials(std::string_view user, std::string_view password);

}  // namespace detail
}  // namespace sluice
