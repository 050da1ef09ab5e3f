#pragma once

#include <sluice/client/detail/whole_body.hpp>
#include <sluice/client/http_entity.hpp>
#include <sluice/client/url.hpp>
#include <sluice/http/body/decode_response.hpp>
#include <sluice/reactive/flux.hpp>

namespace sluice {

/// A response whose head has arrived: a cheap handle that is safe on any thread. Its body can be subscribed once.
/// When the last copy goes, a body that is still unread is given up, which frees or closes the connection.
class ClientResponse {
  using Where = detail::Where;

 public:
  int status_code() const noexcept { return state_->status; }
  /// The views last as long as any copy of the response.
  HeaderView headers() const noexcept { return state_->headers.view(); }
  std::optional<std::string_view> header(std::string_view name) const noexcept { return headers().find(name); }
  /// The one that answered, after any redirects.
  const Url& url() const noexcept;

  /// The whole body: its bytes for std::string or DataBuffer, otherwise read as JSON. An empty body gives an empty
  /// Mono. `Mono<void>` discards it.
  template <class T>
  Mono<T> body_to_mono(Where where = Where::current()) const {
    const detail::Site site{"body_to_mono", where};
    if constexpr (std::is_void_v<T>) {
      return Mono<T>(discard_body(site));
    } else {
      return Mono<T>(state_->on_its_loop(
          detail::make_operator<detail::TypedBodyStage<T>>(site, state_->chunks(site), state_.get())));
    }
  }

  /// The elements of a JSON array, NDJSON or an event stream, read from the server as they are asked for.
  /// A ServerSentEvent has an event's other fields too, a DataBuffer is raw bytes, and a std::string is a line of text
  /// unless the body says that it is one of those three.
  template <class T>
  Flux<T> body_to_flux(Where where = Where::current()) const {
    const detail::Site site{"body_to_flux", where};
    if (state_->is_empty) return Flux<T>(detail::empty_source(site));
    if (detail::is_instance_of<T, ServerSentEvent> && !state_->is_event_stream) {
      return Flux<T>(detail::error_source(site, state_->not_an_event_stream()));
    }
    return Flux<T>(state_->decoded(http::decode_response<T>(site, state_->chunks(site), state_->content_type,
                                                            state_->limits(), state_->error_for_a_cut_event())));
  }

  /// The status and headers, with the body as `body_to_mono` reads it.
  template <class T>
  Mono<HttpEntity<T>> to_entity(Where where = Where::current()) const {
    const auto with_head = [state = state_](std::optional<detail::Element<T>> body) {
      return HttpEntity<T>{state->status, state->headers, std::move(body)};
    };
    return Mono<detail::Element<T>>(body_to_mono<T>(where).source()).single_optional(where).map(with_head, where);
  }

  /// Reads the start of the body, and fails with a WebClientResponseException.
  template <class T>
  Mono<T> create_error(Where where = Where::current()) const {
    return Mono<T>(failure({"create_error", where}));
  }

  // For the framework.

  explicit ClientResponse(detail::Ref<const detail::ReceivedResponse> state) noexcept : state_(std::move(state)) {}
  const detail::ReceivedResponse& state() const noexcept { return *state_; }

 private:
  detail::Source discard_body(detail::Site site) const;
  detail::Source failure(detail::Site site) const;

  detail::Ref<const detail::ReceivedResponse> state_;
};

}  // namespace sluice
